package io.millrace.dist;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testbed.ClickHouseServer;
import io.millrace.testbed.Keyspace;
import io.millrace.testbed.TestBed;
import io.millrace.testbed.Vitess;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A test on the real servers, with an empty keyspace of two shards and its own database. */
@Timeout(600)
abstract class OnServers {

  static final String KEYSPACE = Keyspace.SHARDED.name();

  private static TestBed bed;
  private static MiniCluster cluster;
  static Vitess vitess;
  static ClickHouseServer clickHouse;

  @TempDir Path dir;
  final String database = "millrace_test_" + UUID.randomUUID().toString().substring(0, 8);
  private JobID job;
  private CompletableFuture<?> end = new CompletableFuture<>();

  /** The servers end with this JVM. */
  @BeforeAll
  static void startServers() throws Exception {
    if (bed == null) {
      bed = new TestBed();
      Configuration loopback = new Configuration();
      Stream.of(
              "rest.bind-address",
              "rest.address",
              "jobmanager.bind-host",
              "taskmanager.bind-host",
              "taskmanager.host")
          .forEach(key -> loopback.setString(key, "127.0.0.1"));
      cluster =
          new MiniCluster(
              new MiniClusterConfiguration.Builder()
                  .setConfiguration(loopback)
                  .setNumSlotsPerTaskManager(3)
                  .withRandomPorts()
                  .build());
      cluster.start();
    }
    clickHouse = bed.startClickHouse();
    vitess = bed.startVitess(Keyspace.SHARDED);
  }

  @AfterEach
  void cleanUp() throws Exception {
    cancel();
    clickHouse.query("DROP DATABASE IF EXISTS " + database + " SYNC");
  }

  /** Leaves one table in the keyspace, sharded by its id. Ids 1 to 3 are on -80, and 4 on 80-. */
  static void onlyTable(String name, String columns) throws Exception {
    for (String shard : Keyspace.SHARDED.shards()) {
      StringJoiner statements = new StringJoiner("; ");
      rows(KEYSPACE + ":" + shard, "show tables")
          .forEach(table -> statements.add("drop table `" + table + "`"));
      vitess.bypass(
          KEYSPACE,
          shard,
          statements.add("create table " + name + " (" + columns + ")").toString());
    }
    vitess.applyVSchema(
        KEYSPACE,
        """
        {"sharded": true, "vindexes": {"hash": {"type": "hash"}},
         "tables": {"%s": {"column_vindexes": [{"column": "id", "name": "hash"}]}}}"""
            .formatted(name));
  }

  static void sql(String... statements) throws SQLException {
    try (Connection connection = vitess.connect(KEYSPACE);
        Statement statement = connection.createStatement()) {
      for (String text : statements) {
        statement.execute(text);
      }
    }
  }

  /** As ClickHouse prints rows. */
  static List<String> rows(String target, String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Connection connection = vitess.connect(target);
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      while (result.next()) {
        StringJoiner row = new StringJoiner("\t");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(requireNonNullElse(result.getString(column), "\\N"));
        }
        rows.add(row.toString());
      }
    }
    return rows;
  }

  /** A "$" stands for this test's database. */
  List<String> target(String query) {
    return clickHouse.lines(query.replace("$", database));
  }

  List<String> columnsOf(String table) {
    return target(
        "SELECT name || ' ' || type FROM system.columns WHERE database = '$' AND table = '"
            + table
            + "' AND NOT startsWith(name, '_') FORMAT TSVRaw");
  }

  void awaitTarget(String query, List<String> expected) {
    eventually().untilAsserted(() -> assertThat(target(query)).containsExactlyElementsOf(expected));
  }

  /** Gives up at once if the job has failed. */
  ConditionFactory eventually() {
    return Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .ignoreExceptionsInstanceOf(UncheckedIOException.class)
        .failFast(
            () -> {
              end.getNow(null);
            })
        .atMost(Duration.ofSeconds(Long.getLong("millrace.patience", 240)));
  }

  /** Only builds a job. All run on one MiniCluster, which takes seconds to start. */
  static StreamExecutionEnvironment flink(int parallelism, String savepoint) {
    Map<String, String> settings = new HashMap<>();
    settings.put("execution.checkpointing.interval", "300ms");
    settings.put("restart-strategy.type", "none");
    settings.put("pipeline.generic-types", "false");
    if (savepoint != null) {
      settings.put("execution.state-recovery.path", savepoint);
    }
    return StreamExecutionEnvironment.createLocalEnvironment(
        parallelism, Configuration.fromMap(settings));
  }

  void start(StreamExecutionEnvironment flink) throws Exception {
    job = cluster.submitJob(flink.getStreamGraph()).get().getJobID();
    end =
        new MiniClusterJobClient(
                job,
                cluster,
                getClass().getClassLoader(),
                MiniClusterJobClient.JobFinalizationBehavior.NOTHING)
            .getJobExecutionResult();
  }

  String savepoint() throws Exception {
    return cluster
        .triggerSavepoint(job, dir.toUri().toString(), false, SavepointFormatType.CANONICAL)
        .get();
  }

  /** As a crash does: nothing is flushed or saved. */
  void cancel() throws Exception {
    if (job != null && !end.isDone()) {
      cluster.cancelJob(job).get();
      end.handle((result, failure) -> result).get();
    }
  }

  void awaitEnd() throws Exception {
    end.get(Long.getLong("millrace.patience", 240), TimeUnit.SECONDS);
  }
}
