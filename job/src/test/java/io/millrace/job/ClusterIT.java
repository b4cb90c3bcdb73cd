package io.millrace.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.testbed.FlinkCluster;
import io.millrace.testbed.Keyspace;
import io.millrace.testbed.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The shaded jar on Flink's own distribution. */
class ClusterIT extends Scenario {
  private static final Path JAR = Programs.checkout().resolve("job/target/millrace.jar");
  private static final String SECRET = "vitess-s3cret";
  private static final ObjectMapper JSON = new ObjectMapper();

  ClusterIT() {
    super(Keyspace.SHARDED);
  }

  @BeforeEach
  void createTables() throws Exception {
    sql(
        OnOwnServers.TABLE.formatted("t"),
        OnOwnServers.TABLE.formatted("later"),
        OnOwnServers.TABLE.formatted("own"));
    shardBy("t", "id", "later", "id", "own", "id");
  }

  @Test
  void theLocalRunnerAndASessionClusterTakeOverFromEachOther() throws Exception {
    target("CREATE DATABASE " + database);
    target(
        "CREATE TABLE $.own (id Int32, v Int32, __deleted Bool) ENGINE = ReplacingMergeTree ORDER BY id");
    String own =
        "transforms: [{type: ExtractNewRecordState, delete.tombstone.handling.mode: rewrite}]\njob: {checkpoint-interval: 500ms}\n";
    try (FlinkCluster flink = new FlinkCluster(bed.sandbox(), Map.of("PASSWORD", SECRET));
        Writes writes = new Writes(vitess, keyspace.name(), List.of("t", "later", "own"))) {
      pipeline("tables: [t]");
      String local = find("saved in (\\S+)", run(0));

      sourceExtra = "username: u\npassword: ${env:PASSWORD}";
      pipeline(own + "tables: [{name: t, mode: replica}, own]");
      flink.startSession(2);
      String job =
          find(
              "JobID (\\w+)",
              flink.client(
                  "run", "-d", "-p", "2", "-s", local, JAR.toString(), "run", file().toString()));
      eventually()
          .ignoreExceptions()
          .until(
              () ->
                  !target("SELECT 1 FROM $.own").isEmpty()
                      && JSON.readTree(flink.get("/jobs/" + job + "/checkpoints"))
                              .at("/counts/completed")
                              .asInt()
                          > 2);
      assertThat(JSON.readTree(flink.get("/overview")).get("slots-available").asInt()).isZero();
      checkMetrics(flink, job);
      for (String page :
          List.of(
              "", "/config", "/plan", "/exceptions", "/checkpoints/config", "/jobmanager/config")) {
        assertThat(flink.get("/jobs/" + job + page)).doesNotContain(SECRET, "errors");
      }
      String saved = find("Path: (\\S+)", flink.client("savepoint", job));
      assertThat(Files.readString(Path.of(saved.replace("file:", ""), "_metadata"), ISO_8859_1))
          .contains(keyspace.name())
          .doesNotContain(SECRET);
      assertThat(threadsOf(flink)).anyMatch(name -> name.startsWith("millrace-binlog"));
      assertThat(flink.client("cancel", job)).contains("Cancelled");
      eventually()
          .untilAsserted(
              () ->
                  assertThat(threadsOf(flink))
                      .noneMatch(
                          name ->
                              name.matches("(?i).*(millrace|grpc|clickhouse|chc-|httpclient).*")));
      assertThat(
              flink
                  .logs()
                  .lines()
                  .filter(
                      Pattern.compile(
                              SECRET
                                  + "|Kryo|GenericType|LinkageError|java.lang.NoClassDefFound|closed classloader|to RESTARTING")
                          .asPredicate()))
          .isEmpty();

      sourceExtra = "";
      pipeline(own + "tables: [{name: t, mode: replica}, own, {name: later, mode: replica}]");
      writes.close();
      forgetState();
      assertThat(
              start("run", file().toString(), "--until-caught-up", "--from-savepoint", saved)
                  .expect(0))
          .contains("resuming");
    }
    verify(0);
    assertThat(List.of(generation("t"), generation("own"))).containsOnly(1);
    assertThat(target("SELECT id, v FROM $.own FINAL WHERE NOT __deleted ORDER BY id"))
        .isEqualTo(
            mysql("select id, v from own order by id").stream()
                .map(row -> row.replace('\t', '|'))
                .toList());
  }

  @Test
  void applicationModeRunsIt() throws Exception {
    sql("insert into t (id, v) values (1, 1), (4, 4)");
    pipeline("job: {checkpoint-interval: 500ms}");
    try (FlinkCluster flink = new FlinkCluster(bed.sandbox(), Map.of())) {
      flink.startApplication(JAR, Main.class.getName(), "run", file().toString());
      eventually()
          .untilAsserted(
              () ->
                  assertThat(start("status", file().toString()).expect(0))
                      .as(flink.logs())
                      .contains("running", "table t: streaming, 2 rows copied", "shard 80-: lag"));
      verify(0);
    }
  }

  /**
   * Every metric that an alert names exists, under the name that Prometheus's reporter makes of its
   * scope.
   */
  private static void checkMetrics(FlinkCluster flink, String job) throws Exception {
    Set<String> wanted =
        Pattern.compile("flink_(?:job|task)manager_job_(?:task_)?(?:operator_)?(\\w+)")
            .matcher(Files.readString(Programs.checkout().resolve("deploy/alerts.yaml")))
            .results()
            .map(found -> found.group(1))
            .collect(toCollection(TreeSet::new));
    wanted.addAll(
        List.of(
            "table_rows",
            "shard_schemaChanges",
            "enumerator_rowsLeftToCopy",
            "currentFetchEventTimeLag",
            "numBytesIn",
            "numRecordsSend",
            "currentSendTime"));
    eventually()
        .untilAsserted(
            () -> {
              List<String> ids =
                  new ArrayList<>(
                      JSON.readTree(flink.get("/jobs/" + job + "/metrics")).findValuesAsText("id"));
              for (JsonNode vertex : JSON.readTree(flink.get("/jobs/" + job)).get("vertices")) {
                for (String page : List.of("/metrics", "/jm-operator-metrics")) {
                  ids.addAll(
                      JSON.readTree(
                              flink.get(
                                  "/jobs/" + job + "/vertices/" + vertex.get("id").asText() + page))
                          .findValuesAsText("id"));
                }
              }
              List<String> names =
                  ids.stream()
                      .map(id -> id.replaceAll("(shard|table)\\.[^.]+\\.", "$1.").replace('.', '_'))
                      .toList();
              assertThat(wanted)
                  .allSatisfy(name -> assertThat(names).anyMatch(found -> found.endsWith(name)));
            });
  }

  private static List<String> threadsOf(FlinkCluster flink) throws Exception {
    List<String> names =
        new ArrayList<>(
            JSON.readTree(flink.get("/jobmanager/thread-dump")).findValuesAsText("threadName"));
    for (JsonNode manager : JSON.readTree(flink.get("/taskmanagers")).get("taskmanagers")) {
      names.addAll(
          JSON.readTree(flink.get("/taskmanagers/" + manager.get("id").asText() + "/thread-dump"))
              .findValuesAsText("threadName"));
    }
    return names;
  }

  private static String find(String pattern, String output) {
    assertThat(output).containsPattern(pattern);
    return Pattern.compile(pattern).matcher(output).results().findFirst().orElseThrow().group(1);
  }
}
