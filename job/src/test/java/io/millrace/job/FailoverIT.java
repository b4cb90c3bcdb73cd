package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testbed.Keyspace;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

class FailoverIT extends OnOwnServers {
  private static final String QUICK = "job: {checkpoint-interval: 300ms}";

  @Test
  void reparentsAndAVtgateRestartCostNoCopy() throws Exception {
    createTables("t");
    tabletType = "replica";
    pipeline(QUICK);
    Command job = startJob().await("caught up");
    try (Writes writes = startWrites("t")) {
      writes.awaitSome();
      cluster.plannedReparent(KEYSPACE, "0");
      awaitFlow(job, "t");
      cluster.restartVtgate();
      awaitFlow(job, "t");
      cluster.emergencyReparent(KEYSPACE, "0");
      awaitFlow(job, "t");
      writes.awaitSome();
    }
    job.stop();
    runAndVerify();
    assertThat(generation("t")).isOne();
  }

  @Test
  void transactionsThatAnEmergencyLosesAreFoundWhetherCheckpointedOrNot() throws Exception {
    createTables("t");
    pipeline(QUICK);
    run(0);
    Callable<Void> backToTheCheckpoint = saveState();
    Command job = startJob().await("caught up");
    cluster.cutOffReplica(KEYSPACE, "0");
    sql("insert into t (id, v) values (1, 1)");
    eventually().until(() -> target("SELECT id FROM $.t").contains("1"));
    cluster.emergencyReparent(KEYSPACE, "0");
    assertThat(job.expect(1)).contains("[transactions-lost]", "millrace verify", "millrace resync");
    assertThat(start("status", file().toString()).expect(1))
        .contains("failed", "[transactions-lost]");
    Callable<Void> backToTheStop = saveState();

    backToTheCheckpoint.call();
    assertThat(run(0))
        .contains("warning [transactions-lost]", "millrace verify", "millrace resync");
    assertThat(verify(1)).contains("1 differing key");

    backToTheStop.call();
    sourceExtra = "on-incompatible-schema: resync";
    pipeline(QUICK);
    runAndVerify();
  }

  /** In connect mode the binlog waits for the copy, so its position never shows the loss. */
  @Test
  void aCopyThatHasReadLostTransactionsDoesNotGoOn() throws Exception {
    sql("create table t (id int primary key, pad char(250))");
    fill("t", 8000, id -> id + ", '" + "x".repeat(250) + "'");

    target("CREATE DATABASE " + database);
    target("CREATE TABLE $.t (id Int32) ENGINE = MergeTree ORDER BY id");
    sourceExtra = "copy-rate: 250";
    pipeline(QUICK + "\ntransforms: [{type: ExtractNewRecordState}]");

    cluster.cutOffReplica(KEYSPACE, "0");
    sql("insert into t values (-1, '')");
    Command job = startJob();
    eventually().until(() -> !target("SELECT 1 FROM $.t WHERE id = -1").isEmpty());
    job.stop();
    cluster.emergencyReparent(KEYSPACE, "0");
    sourceExtra = "";
    pipeline(QUICK + "\ntransforms: [{type: ExtractNewRecordState}]");
    assertThat(run(1)).contains("has lost rows that were copied", "millrace resync PIPELINE t");
  }

  @Test
  void aTableThatIsMovedAwayRaisesAFinding() throws Exception {
    sql(TABLE.formatted("moved"), TABLE.formatted("stays"));
    vitess.applyVSchema(
        KEYSPACE,
        "{\"vindexes\": {\"hash\": {\"type\": \"hash\"}}, \"tables\": {\"moved\": {}, \"stays\": {}}}");
    Command job = startJob().await("caught up");
    cluster.add(List.of(new Keyspace("millrace_elsewhere", List.of("0"), 0, List.of())));
    try {
      cluster.moveTable("moved", KEYSPACE, "millrace_elsewhere");
      job.await("[table-moved] Table moved has been moved to keyspace millrace_elsewhere");
      awaitFlow(job, "stays");
      assertThat(job.stop()).doesNotContain("Table stays");
    } finally {
      vitess.control("ApplyRoutingRules", "--rules={}");
      cluster.remove("millrace_elsewhere");
    }
  }
}
