package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.job.console.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** A test of the commands that need no server, with files in a folder of its own. */
abstract class Offline {
  static final String UNWRAP =
      "transforms=u\ntransforms.u.type=io.debezium.transforms.ExtractNewRecordState\ntransforms.u.delete.tombstone.handling.mode=rewrite\n";
  static final String FLATTEN =
      "transforms=f\ntransforms.f.type=org.apache.kafka.connect.transforms.Flatten$Value\n";
  static final String VITESS =
      "connector.class=io.debezium.connector.vitess.VitessConnector\ndatabase.hostname=vtgate\nvitess.keyspace=ks\ntopic.prefix=p\n";
  static final String CLICKHOUSE =
      "connector.class=com.clickhouse.kafka.connect.ClickHouseSinkConnector\nhostname=ch\ntopics=p.ks.t\ntopic2TableMap=p.ks.t=t\n";

  @TempDir Path dir;
  String source = VITESS;
  String sink = CLICKHOUSE;
  String migration = "create table t (id int primary key, x int not null);";
  Map<String, String> environment = Map.of();

  /** What a command printed. */
  record Result(int exit, String out, String err) {
    JsonNode json() throws IOException {
      return new ObjectMapper().readTree(out);
    }
  }

  Result execute(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exit =
        Main.execute(
            new Console(new PrintWriter(out), new PrintWriter(err)),
            environment,
            stopper -> {},
            arguments);
    assertThat(out + " " + err).doesNotContain("internal-error");
    return new Result(exit, out.toString(), err.toString());
  }

  String write(String name, String text) throws IOException {
    Files.createDirectories(dir.resolve(name).getParent());
    return Files.writeString(dir.resolve(name), text).toString();
  }

  /** Checks the fields above against these ClickHouse statements. A null sink is left out. */
  Result check(String targets, String... more) throws IOException {
    write("mysql/1.sql", migration);
    write("ch/1.sql", targets);
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "check",
                "--connector",
                write("source.properties", source),
                "--migrations",
                dir + "/mysql",
                "--sink",
                dir + "/ch"));
    if (sink != null) {
      arguments.addAll(List.of("--sink-connector", write("sink.properties", sink)));
    }
    arguments.addAll(List.of(more));
    return execute(arguments.toArray(String[]::new));
  }

  /** Each error and warning as "severity rule: message Fix: fix". */
  List<String> findings(String targets, String... more) throws IOException {
    return findingsIn(
        check(
            targets,
            Stream.concat(Stream.of(more), Stream.of("--format", "json")).toArray(String[]::new)));
  }

  Result imported(String... more) throws IOException {
    Stream<String> arguments =
        Stream.of(
            "import",
            "--connector",
            write("source", source),
            "--sink-connector",
            write("sink", sink));
    return execute(Stream.concat(arguments, Stream.of(more)).toArray(String[]::new));
  }

  /** As {@link #findings}, for the pipeline that replaces the two connectors. */
  List<String> findingsAfterImport(String targets) throws IOException {
    return findingsIn(
        execute(
            "check",
            write("imported.yaml", imported().out()),
            "--migrations",
            write("mysql/1.sql", migration),
            "--sink",
            write("ch/1.sql", targets),
            "--format",
            "json"));
  }

  static List<String> findingsIn(Result result) throws IOException {
    assertThat(result.exit).as(result.err).isLessThan(2);
    List<String> findings = new ArrayList<>();
    result
        .json()
        .get("findings")
        .forEach(
            finding ->
                findings.add(
                    "%s %s: %s Fix: %s"
                        .formatted(
                            Stream.of("severity", "rule", "message", "fix")
                                .map(key -> finding.get(key).asText())
                                .toArray())));
    findings.removeIf(finding -> finding.startsWith("info "));
    assertThat(result.exit)
        .isEqualTo(findings.stream().anyMatch(finding -> finding.startsWith("error ")) ? 1 : 0);
    return findings;
  }

  /** Each expectation is the start of a finding, and then what it contains, with "|" between. */
  static void expect(List<String> findings, String... expected) {
    assertThat(findings).hasSameSizeAs(expected);
    for (int index = 0; index < expected.length; index++) {
      String[] parts = expected[index].split("\\|");
      assertThat(findings.get(index)).startsWith(parts[0]).contains(parts);
    }
  }

  static String table(String columns) {
    return "CREATE TABLE t (" + columns + ") ENGINE = MergeTree ORDER BY tuple();";
  }
}
