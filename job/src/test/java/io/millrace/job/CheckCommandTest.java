package io.millrace.job;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.check.Rule;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckCommandTest extends Offline {
  private static final String TYPO =
      "CREATE TABLE t (\n  id Int32,\n  typo Int32,%s\n  __deleted String\n) ENGINE = Log;";

  @BeforeEach
  void unwrap() {
    source += UNWRAP;
  }

  @Test
  void theThresholdDecidesTheExitCode() throws Exception {
    String target = TYPO.formatted("");
    assertThat(check(target).exit()).isZero();
    assertThat(check(target, "--fail-on", "WARNING").exit()).isOne();
    Result disabled =
        check(target, "--fail-on", "info", "--disable", "sink-column-unknown,time-unit");
    assertThat(disabled.exit()).isZero();
    assertThat(disabled.out())
        .isEqualToIgnoringNewLines(
            "0 errors, 0 warnings, 0 info in 1 table; hidden: 1 disabled (sink-column-unknown)");
    assertThat(check(target, "--disable", "sink-colum-unknown"))
        .extracting(Result::exit, result -> result.err().contains("'sink-column-unknown'"))
        .containsExactly(2, true);
  }

  @Test
  void anAcknowledgementNeedsARuleAReasonAndAFinding() throws Exception {
    assertThat(
            check(TYPO.formatted(" -- millrace:ignore sink-column-unknown: set by a mutation"))
                .out())
        .contains("0 warnings", "hidden: 1 acknowledged");
    expect(
        findings(
            TYPO.formatted("")
                .replace("  typo", "  /* cdclint:ignore sink-column-unknown legacy */\n  typo")));
    expect(
        findings(TYPO.formatted(" -- millrace:ignore sink-column-unknown")),
        "warning sink-column-unknown",
        "warning ignore-marker|no reason");
    expect(
        findings(TYPO.formatted(" -- millrace:ignore sink-unknown: x")),
        "warning sink-column-unknown",
        "warning ignore-marker|no rule");
    expect(
        findings(TYPO.formatted("\n -- millrace:ignore sink-column-unknown: x")),
        "warning sink-column-unknown",
        "warning ignore-marker|covers no finding");
    expect(
        findings(
            TYPO.formatted(""),
            "--acknowledge",
            write(
                "ack.yaml",
                "- {rule: sink-column-unknown, table: t, column: typo, reason: meant}")));
    assertThat(
            check(
                    TYPO.formatted(""),
                    "--acknowledge",
                    write("ack.yaml", "- rule: sink-column-unknown"))
                .err())
        .contains("ack.yaml:1: 'reason' is missing");
  }

  @Test
  void explainNeedsNoServerEither() throws Exception {
    Result result =
        execute(
            "explain",
            "--connector",
            write("source.properties", source),
            "--sink-connector",
            write("sink.properties", sink),
            "--migrations",
            write("mysql.sql", migration),
            "--sink",
            write("ch.sql", table("id Int32, x Int32, __deleted String")));
    assertThat(result.exit()).as(result.err()).isZero();
    assertThat(result.out()).contains("ExtractNewRecordState", "column x");
  }

  @Test
  void jsonAndSarifGiveFileAndLine() throws Exception {
    JsonNode finding = check(TYPO.formatted(""), "--format", "json").json().at("/findings/0");
    assertThat(
            Stream.of("/severity", "/table", "/columns/0", "/file", "/line")
                .map(path -> finding.at(path).asText()))
        .containsExactly("warning", "t", "typo", dir + "/ch/1.sql", "3");

    JsonNode sarif = check(TYPO.formatted(""), "--format", "sarif").json();
    assertThat(
            Stream.of(
                    "/version",
                    "/runs/0/tool/driver/rules/0/id",
                    "/runs/0/results/0/level",
                    "/runs/0/results/0/locations/0/physicalLocation/region/startLine")
                .map(path -> sarif.at(path).asText()))
        .containsExactly("2.1.0", "sink-column-unknown", "warning", "3");
  }

  @Test
  void migrationsAreReadInOrderWithoutTheirDownHalves() throws Exception {
    migration = "create table t (id int primary key);\n-- +goose Down\ndrop table t;";
    write("mysql/2_a.up.sql", "alter table t add a int not null;");
    write("mysql/2_a.down.sql", "alter table t drop a;");
    write(
        "mysql/10_b/up.sql",
        "-- migrate:down\ndrop table t;\n-- migrate:up transaction:false\nalter table t rename column a to b;");
    write("mysql/10_b/down.sql", "drop table t;");
    write("mysql/V1_1__d.SQL", "alter table t rename column c to d;");
    write("mysql/V1__c.sql", "alter table t rename column b to c;");
    write("mysql/U1__c.sql", "drop table t;");
    write("mysql/R__last.sql", "alter table t rename column d to e;");

    expect(findings(table("id Int32, e Int32, __deleted String")));
  }

  @Test
  void aNameThatOnlyEndsInDownIsNoDownHalf() throws Exception {
    write("mysql/2_cool_down.sql", "alter table t add a int not null;");
    write("mysql/3_b-up.sql", "alter table t add b int not null;");
    write("mysql/3_b-down.sql", "drop table t;");
    write("mysql/4_c.sql", "alter table t add c int not null;");
    write("mysql/4_c_rollback.sql", "drop table t;");
    write("mysql/4_undo.sql", "drop table t;");
    write("mysql/V4__add_cool_down.sql", "alter table t add d int not null;");

    expect(findings(table("id Int32, a Int32, b Int32, c Int32, d Int32, __deleted String")));
  }

  @Test
  void aCommentNeedsNoSpaceInAMigration() throws Exception {
    migration =
        """
        --liquibase formatted sql
        --changeset a:1
        create table t (id int primary key, --it's the key
          kind enum('--a') not null, n int not null default (1--1))
        --rollback drop table t;
        --changeset a:2
        alter table t add b int not null; --and
        alter table t add c int not null;""";
    expect(
        findings(
            table("id Int32, kind Enum8('--a' = 1), n Int32, b Int32, c Int32, __deleted String")));
  }

  @Test
  void theRowsOfAPostgresDumpAreNoStatements() throws Exception {
    source = "connector.class=PostgresConnector\ntopic.prefix=p\n" + UNWRAP;
    sink = CLICKHOUSE.replace("ks", "public");
    migration =
        "create table t (id int primary key, copy text);\nCOPY public.t (id, copy) FROM stdin;\n1\tit's; drop table t;\n\\.\nalter table t add late int not null;";
    expect(findings(table("id Int32, late Int32, __deleted String")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "topic.prefix=${env:UNSET}",
        "topic.prefix=a-${UNSET}",
        "vitess.keyspace=${env:UNSET}"
      })
  void anErrorThatAnUnsetPlaceholderMayCauseSaysSo(String option) throws Exception {
    source += option;
    String target = table("id Int32, __deleted String");
    String expected =
        "error topic-table-mapping|" + option.split("[.=]")[1] + "'|UNSET}|has no value here";
    expect(findings(target), expected);
    expect(findingsAfterImport(target), expected);
  }

  @Test
  void aRuleOfTheLiveSourceCanBeDisabled() throws Exception {
    assertThat(check(TYPO.formatted(""), "--disable", "table-moved").exit()).isZero();
  }

  @Test
  void whatCannotBeReadIsSaid() throws Exception {
    migration +=
        "\nset @s = if(1, 'ALTER TABLE t ADD y int', 'select 1');\nalter table nowhere add z int;";
    expect(
        findings(table("id Int32, __deleted String") + "\nCREATE TABLE broken (a Int32"),
        "warning migration-unread|depending",
        "warning migration-unread",
        "warning migration-unread");
  }

  @Test
  void filesAsPeopleSaveThemReadLikeCleanOnes() throws Exception {
    Path examples = Path.of("../examples");
    List<String> names =
        List.of(
            "broken/source.json",
            "broken/sink.json",
            "migrations/001_orders.up.sql",
            "broken/clickhouse/001_orders.sql");
    Set<String> outputs = new HashSet<>();
    for (Charset charset : List.of(UTF_8, UTF_16LE, Charset.forName("windows-1252"))) {
      for (String name : names) {
        String text = Files.readString(examples.resolve(name));
        if (!charset.equals(UTF_8)) {
          text =
              name.endsWith(".sql")
                  ? text.replace("CREATE TABLE", "create\u00A0table").replace("String", "STRING")
                      + "-- größe"
                  : text.replace("\"topic2TableMap\"", "\" TOPIC2TABLEMAP \"")
                      .replace("\"flatten\"", "\" flatten \"")
                      .replace("\"config\": {", "\"config\": { // größe")
                      .replace("\"\n  }", "\",\n  }");
          text = (charset.equals(UTF_16LE) ? "\uFEFF" : "") + text.replace("\n", " \t\r\n");
        }
        Files.write(Path.of(write(name, "")), text.getBytes(charset));
      }
      outputs.add(
          execute(
                  "check",
                  "--connector",
                  dir + "/" + names.get(0),
                  "--sink-connector",
                  dir + "/" + names.get(1),
                  "--migrations",
                  dir + "/migrations",
                  "--sink",
                  dir + "/broken")
              .out());
    }
    assertThat(outputs).singleElement().asString().contains("sink-column-flattened");
  }

  @Test
  void placeholdersMatchEachOtherOrAreAskedFor() throws Exception {
    source += "topic.prefix=${env:PREFIX}\ndatabase.password=${file:/nowhere:key}\n";
    sink = CLICKHOUSE.replace("p.ks", "${PREFIX}.ks") + "database=${env:DB}";
    String target =
        table("id Int32, __deleted String")
            .replace("TABLE t", "TABLE ${DB}.t ON CLUSTER '{cluster}'");
    expect(findings(target));
    source += "table.include.list=${env:TABLES}";
    assertThat(check(target).err())
        .contains("source.properties:", "'table.include.list' is a placeholder");
    environment = Map.of("TABLES", "ks.t");
    expect(findings(target));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "transforms.u.type=Flatten; must end in $Value or $Key",
        "transforms=u,v; 'v' has no 'type'",
        "transforms.u.predicate=p; not among the predicates",
        "table.include.list=*.t; no regular expression",
        "time.precision.mode=adaptive; must be one of",
        "connector.class=com.acme.Source; only Debezium's"
      })
  void anOptionThatConnectWouldRefuseIsInvalid(String option, String message) throws Exception {
    source += option;
    Result result = check(table("id Int32"));
    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.err()).contains("source.properties:8: ", message);
  }

  @Test
  void aBrokenFileIsRefusedWithoutQuotingIt() throws Exception {
    source = "{\n\"database.password\": hunter2\n}";
    assertThat(check("").err())
        .contains("source.properties:2: this is not valid JSON")
        .doesNotContain("hunter2");
    source = " ".repeat(2 << 20);
    assertThat(check("").err()).contains("at most 1 MiB");
  }

  @Test
  void theReadmeShowsWhatItsCommandPrintsAndTheOtherExamplesAreClean() throws Exception {
    for (String example : List.of("broken", "unwrapped", "flattened")) {
      String folder = "../examples/" + example;
      Result result =
          execute(
              "check",
              "--connector",
              folder + "/source.json",
              "--sink-connector",
              folder + "/sink.json",
              "--migrations",
              "../examples/migrations",
              "--sink",
              folder + "/clickhouse");
      if (example.equals("broken")) {
        assertThat(Files.readString(Path.of("../README.md")))
            .containsIgnoringWhitespaces(result.out().split("\n\n")[0].replace("../", ""));
      } else {
        assertThat(result.out()).contains("0 errors, 0 warnings");
        assertThat(
                execute(
                        "import",
                        "--connector",
                        folder + "/source.json",
                        "--sink-connector",
                        folder + "/sink.json")
                    .out())
            .isEqualTo(Files.readString(Path.of(folder, "pipeline.yaml")));
        assertThat(
                execute(
                        "check",
                        folder + "/pipeline.yaml",
                        "--migrations",
                        "../examples/migrations",
                        "--sink",
                        folder + "/clickhouse")
                    .out())
            .contains("0 errors, 0 warnings");
      }
    }
    assertThat(Files.readString(Path.of("../docs/check.md")))
        .contains(Rule.ids().stream().map(id -> "`" + id + "`").toList());
  }
}
