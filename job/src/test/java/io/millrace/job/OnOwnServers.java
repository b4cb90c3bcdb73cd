package io.millrace.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testbed.Keyspace;
import io.millrace.testbed.VitessCluster;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;

/**
 * A test that kills, promotes or reshards, and so has a keyspace of its own, with a replica in each
 * shard.
 */
abstract class OnOwnServers extends Scenario {
  static final String KEYSPACE = "millrace_ops";
  static final String TABLE = "create table %s (id int primary key, v int not null)";

  VitessCluster cluster;

  OnOwnServers() {
    super(new Keyspace(KEYSPACE, List.of("0"), 1, List.of()));
    sinkExtra = "flush-interval: 100ms";
  }

  @Override
  void startServers() throws Exception {
    clickHouse = bed.ownClickHouse().server();
    cluster = bed.ownCluster();
    vitess = cluster.add(List.of(keyspace));
    keyspace = shardedAs(cluster.shardsOf(KEYSPACE));
  }

  @AfterAll
  static void removeKeyspace() throws Exception {
    bed.ownCluster().remove(KEYSPACE);
  }

  static Keyspace shardedAs(List<String> shards) {
    return new Keyspace(KEYSPACE, shards, 1, List.of());
  }

  /** One shard becomes two, and two become one. */
  Keyspace nextSharding() {
    return shardedAs(keyspace.shards().size() == 1 ? List.of("-80", "80-") : List.of("0"));
  }

  /** The tables get a vindex even on one shard, so that it can be split. */
  void createTables(String... names) throws Exception {
    for (String name : names) {
      sql(TABLE.formatted(name));
    }
    vitess.applyVSchema(
        KEYSPACE,
        Stream.of(names)
            .map(
                name ->
                    "\""
                        + name
                        + "\": {\"column_vindexes\": [{\"column\": \"id\", \"name\": \"hash\"}]}")
            .collect(
                joining(
                    ", ",
                    "{\"sharded\": true, \"vindexes\": {\"hash\": {\"type\": \"hash\"}}, \"tables\": {",
                    "}}")));
  }

  Writes startWrites(String... tables) {
    return new Writes(vitess, keyspace.name(), List.of(tables));
  }

  /** Waits until the running job has stored a row that is written now, on every shard. */
  void awaitFlow(Command job, String table) throws Exception {
    int mark = (int) (System.nanoTime() / 1000 % 1_000_000_000) + 1;
    eventually()
        .ignoreExceptions()
        .until(
            () -> {
              reconnect();
              sql(
                  "insert into %s (id, v) values (-1, %2$s), (-2, %2$s), (-3, %2$s), (-4, %2$s) on duplicate key update v = %2$s"
                      .formatted(table, mark));
              return true;
            });
    eventually()
        .ignoreExceptions()
        .until(
            () ->
                job.hasEnded()
                    || target(
                            "SELECT count() FROM $."
                                + table
                                + " FINAL WHERE id < 0 AND v = "
                                + mark)
                        .equals(List.of("4")));
    assertThat(job.hasEnded()).as(job.output()).isFalse();
  }
}
