package io.millrace.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.testbed.Keyspace;
import io.millrace.testbed.Programs;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The shaded jar and the launcher, as processes. */
class CommandLineIT extends Scenario {
  CommandLineIT() {
    super(Keyspace.SHARDED);
  }

  @Test
  void showsProgressServesTheUiAndSavesOnCtrlC() throws Exception {
    sql("create table t (id int primary key, day date)");
    shardBy("t", "id");
    fill("t (id, day)", 1200, id -> id + (id <= 3 ? ", '9999-01-01'" : ", null"));
    sinkExtra = "on-invalid-date: clamp";
    pipeline("");
    int port = bed.sandbox().freePort();
    String state = dir.resolve("my state #1 %").toString();
    Command job =
        spawn(List.of(), "run", file().toString(), "--state-dir", state, "--web-ui", "" + port);
    job.await("copied t: 1,200 rows (1 of 1 table)").await("rows/s, lag ");
    assertThat(get(port, "/")).contains("<title>Apache Flink");
    assertThat(get(port, "/jobs/overview")).contains("millrace millrace_shop", "RUNNING");
    sql("alter table t add unwanted int");
    job.await("[column-not-adopted]");
    eventually()
        .until(() -> metric(port, 0, "jm-operator-metrics", "columnsNotAdopted"), "1"::equals);
    eventually().until(() -> metric(port, 1, "metrics", "table.t.replacedValues"), "3"::equals);
    assertThat(job.stop())
        .contains("stopped; the state is saved in file:" + state + "/millrace-snapshots/savepoint-")
        .doesNotContain("INFO");

    sql("delete from t where id > 5");
    assertThat(
            spawn(List.of(), "run", file().toString(), "--state-dir", state, "--until-caught-up")
                .expect(0))
        .startsWith("resuming");
    assertThat(target("SELECT count(), max(bitShiftRight(_version, 96)) FROM $.t FINAL"))
        .containsExactly("5|1");
    assertThat(Files.readString(Path.of(state, "millrace.log"))).contains("Completed checkpoint");
  }

  @Test
  void copiesTwoHundredTables() throws Exception {
    List<String> tables = IntStream.range(0, 200).mapToObj(n -> "t" + n).toList();
    shardBy(tables.stream().flatMap(table -> List.of(table, "id").stream()).toArray(String[]::new));
    onEachShard(
        tables.stream()
            .map("create table %s (id int primary key, name varchar(20), at datetime)"::formatted)
            .collect(joining("; ")));
    for (String table : tables) {
      fill(table + " (id, name, at)", 100, id -> id + ", 'row " + id + "', now()");
    }
    long began = System.nanoTime();
    String output =
        spawn(List.of("-Xmx512m"), "run", file().toString(), "--until-caught-up").expect(0);
    System.out.println("200 tables took " + (System.nanoTime() - began) / 1_000_000 + " ms");
    assertThat(output).contains("(200 of 200 tables)");
    assertThat(verify(0))
        .contains("t199: no difference in 100 rows", "no difference in 200 tables");
  }

  @Test
  void theDemoPassesAndLeavesNothingBehind() throws Exception {
    ProcessBuilder launcher =
        new ProcessBuilder(Programs.checkout().resolve("millrace").toString(), "demo")
            .directory(dir.toFile())
            .redirectErrorStream(true);
    launcher.environment().keySet().removeIf(name -> name.startsWith("MILLRACE_TEST_"));
    Process demo = launcher.start();
    String output = new String(demo.getInputStream().readAllBytes(), UTF_8);
    assertThat(demo.waitFor()).as(output).isZero();
    assertThat(output)
        .contains("copied orders: 20,000 rows", "WELCOME", "no difference in 2 tables");

    Matcher folder = Pattern.compile("/tmp/millrace-\\d+").matcher(output);
    assertThat(folder.find()).isTrue();
    assertThat(Path.of(folder.group())).doesNotExist();
    assertThat(ProcessHandle.allProcesses().map(process -> process.info().commandLine().orElse("")))
        .noneMatch(line -> line.contains(folder.group()));
  }

  private static String metric(int port, int vertex, String kind, String suffix) throws Exception {
    ObjectMapper json = new ObjectMapper();
    String job = "/jobs/" + json.readTree(get(port, "/jobs")).at("/jobs/0/id").asText();
    String metrics =
        job
            + "/vertices/"
            + json.readTree(get(port, job)).at("/vertices/" + vertex + "/id").asText()
            + "/"
            + kind;
    for (String id : json.readTree(get(port, metrics)).findValuesAsText("id")) {
      if (id.endsWith(suffix)) {
        return json.readTree(get(port, metrics + "?get=" + id)).at("/0/value").asText();
      }
    }
    return "";
  }

  private static String get(int port, String path) throws Exception {
    try (InputStream in = URI.create("http://127.0.0.1:" + port + path).toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
