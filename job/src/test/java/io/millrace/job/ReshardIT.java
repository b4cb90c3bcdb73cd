package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

class ReshardIT extends OnOwnServers {
  private static final String TABLES =
      "tables: [t, floats, {name: events, mode: log}]\njob: {checkpoint-interval: 300ms, parallelism: 2}";

  /** Each reshard takes long, so they follow each other, and the job meets each in another way. */
  @Test
  void splitsAndMergesLoseNothingAndCostNoCopy() throws Exception {
    createTables("t", "events", "floats");
    sql("alter table floats add f float", "insert into floats (id, v, f) values (1, 1, 16777215)");
    tabletType = "replica";
    pipeline(TABLES);
    run(0);
    Command job = startJob().await("caught up");
    Callable<Void> backToTwoShards;
    try (Writes writes = startWrites("t", "events")) {
      // A split while it runs, with the replicas switched first.
      keyspace = nextSharding();
      cluster.beginReshard(keyspace);
      cluster.switchTraffic(KEYSPACE, "replica,rdonly");
      awaitFlow(job, "t");
      cluster.switchTraffic(KEYSPACE, "primary");
      job.await("resharded: [0] became [-80, 80-]");
      awaitFlow(job, "t");
      cluster.completeReshard(keyspace);
      awaitFlow(job, "t");
      job.stop();
      run(0);
      backToTwoShards = saveState();

      // A merge while it is stopped, and a kill just after the journal.
      keyspace = nextSharding();
      cluster.beginReshard(keyspace);
      cluster.switchTraffic(KEYSPACE, "replica,rdonly,primary");
      writes.awaitSome();
      spawnJob().await("resharded: [-80, 80-] became [0]").abandon();
      writes.awaitSome();
    }

    runAndVerify();
    assertThat(List.of(generation("t"), generation("events"))).containsOnly(1);
    assertThat(target("SELECT toInt32(f) FROM $.floats FINAL"))
        .as("Vitess rounds it")
        .containsExactly("16777200");
    assertThat(
            target(
                "SELECT id, argMax(v, _version) FROM $.events FINAL GROUP BY id HAVING argMax(_op, _version) != 'delete' ORDER BY id"))
        .hasSizeGreaterThan(100)
        .isEqualTo(mysql("select concat(id, '|', v) from events order by id"));

    // A state from before the journal needs the old shards, so without them only a copy helps.
    cluster.completeReshard(keyspace);
    backToTwoShards.call();
    assertThat(run(1)).contains("[shard-deleted]", "millrace resync");
    start("resync", file().toString(), "--all").expect(0);
    reconnect();
    sql("delete from t where id < 100");
    runAndVerify();
  }
}
