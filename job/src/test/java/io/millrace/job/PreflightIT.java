package io.millrace.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.check.schema.KnownTable;
import io.millrace.check.schema.Script;
import io.millrace.check.schema.SourceSchema;
import io.millrace.check.schema.TableName;
import io.millrace.check.schema.TargetSchema;
import io.millrace.check.schema.TargetView;
import io.millrace.job.config.Pipeline;
import io.millrace.model.Place;
import io.millrace.model.TargetCatalog;
import io.millrace.model.sql.Dialect;
import io.millrace.testbed.ClickHouseServer;
import io.millrace.testbed.Keyspace;
import java.nio.file.Files;
import java.sql.Connection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks against live servers, and the readers of SQL files against those servers. */
class PreflightIT extends Scenario {
  PreflightIT() {
    super(Keyspace.UNSHARDED);
  }

  private String check(int exitCode, String... more) throws Exception {
    return start(
            Stream.concat(Stream.of("check", file().toString()), Stream.of(more))
                .toArray(String[]::new))
        .expect(exitCode);
  }

  @Test
  void findsWhatIsWrongWithServersAndTargetsAndWritesNothing() throws Exception {
    sql("create table t (id int primary key, at datetime not null)");
    assertThat(check(0)).contains("0 errors, 0 warnings, 0 info in 1 table");
    assertThat(start("explain", file().toString()).expect(0))
        .contains("made by Millrace", "DateTime64");
    assertThat(targetTables()).isEmpty();

    target("CREATE DATABASE " + database);
    target("CREATE TABLE $.t (id Int32, at DateTime, op String) ENGINE = MergeTree ORDER BY id");
    target("CREATE TABLE $.ids (id Int32, n Int32) ENGINE = MergeTree ORDER BY id");
    target("CREATE MATERIALIZED VIEW $.v TO $.ids AS SELECT id FROM $.t");
    assertThat(check(1)).contains("[foreign-target]");
    pipeline("transforms:\n  - {type: ExtractNewRecordState, add.fields: op}");
    bypass("set global binlog_expire_logs_seconds = 60; set global binlog_row_image = minimal");
    try {
      JsonNode findings = new ObjectMapper().readTree(check(1, "--format", "json")).get("findings");
      assertThat(findings.findValuesAsText("rule"))
          .containsExactlyInAnyOrder(
              "partial-row-image",
              "binlog-retention",
              "time-unit",
              "sink-column-unknown",
              "deletes-lost",
              "mv-column-match");
      assertThat(findings.findValuesAsText("target")).contains(database + ".t");
    } finally {
      bypass("set global binlog_expire_logs_seconds = 259200; set global binlog_row_image = full");
    }
    assertThat(start("explain", file().toString()).expect(0))
        .contains(
            "'#1' (ExtractNewRecordState): row",
            "<- column at; int64 (milliseconds since 1970)",
            "<- no field");

    endpoint = "127.0.0.1:" + bed.sandbox().freePort();
    pipeline("");
    assertThat(new ObjectMapper().readTree(check(1, "--format", "json")).get("findings"))
        .hasSize(1);
  }

  @Test
  void namesEachGrantThatIsMissing() throws Exception {
    sql("create table t (id int primary key)");
    target("CREATE DATABASE " + database);
    Files.writeString(
        file(),
        Files.readString(file())
            .replace("username: " + clickHouse.username(), "username: " + ClickHouseServer.READER));

    assertThat(check(1))
        .contains("lacks INSERT ON", "lacks CREATE TABLE ON")
        .doesNotContain("lacks SELECT");
  }

  @Test
  void migrationsAreReadAsMySqlRunsThem() throws Exception {
    String script =
        new String(getClass().getResourceAsStream("/migrations.sql").readAllBytes(), UTF_8);
    direct(script);

    SourceSchema schema =
        new SourceSchema(Dialect.MYSQL, "ks", List.of(new Script(new Place("m.sql", 1), script)));
    List<String> read =
        schema.tables().stream()
            .map(KnownTable::layout)
            .flatMap(
                table ->
                    table.columns().stream()
                        .map(
                            column ->
                                String.join(
                                    "\t",
                                    table.table(),
                                    column.name(),
                                    column.type().name()
                                        + (column.type().unsigned() ? " unsigned" : ""),
                                    column.nullable() ? "YES" : "NO",
                                    table.key().contains(column.name()) ? "1" : "0")))
            .toList();
    try (Connection shard = vitess.connect(keyspace.name() + ":0")) {
      assertThat(read)
          .hasSizeGreaterThan(25)
          .containsExactlyInAnyOrderElementsOf(
              rows(
                  shard,
                  "select table_name, column_name, concat(data_type, if(column_type like '%unsigned%', ' unsigned', '')), is_nullable, column_key = 'PRI'"
                      + " from information_schema.columns where table_schema = database()"));
    }
    assertThat(schema.findings()).isEmpty();
  }

  @Test
  void clickHouseFilesAreReadAsClickHouseRunsThem() throws Exception {
    String script =
        new String(getClass().getResourceAsStream("/clickhouse.sql").readAllBytes(), UTF_8)
            .replace("db.", database + ".");
    target("CREATE DATABASE " + database);
    Stream.of(script.split(";\n")).forEach(clickHouse::query);

    TargetSchema files = TargetSchema.ofScripts(List.of(new Script(new Place("c.sql", 1), script)));
    try (TargetCatalog catalog = Pipeline.read(file(), Map.of()).sink().catalog().open()) {
      TargetSchema live = TargetSchema.live(catalog);
      for (TargetSchema schema : List.of(files, live)) {
        schema.find(new TableName(database, "any"));
        assertThat(
                schema.tables().stream()
                    .sorted(Comparator.comparing(table -> table.name().name()))
                    .flatMap(
                        table ->
                            table.columns().stream()
                                .map(
                                    column ->
                                        String.join(
                                            "|",
                                            table.name().name(),
                                            column.name(),
                                            column.kind(),
                                            column.parsedType().nullable() ? "1" : "0"))))
            .isEqualTo(
                target(
                    "SELECT table, name, lower(default_kind), type LIKE 'Nullable%' OR type LIKE 'LowCardinality(Nullable%' FROM system.columns WHERE database = '"
                        + database
                        + "' AND table != 'v' ORDER BY table, position"));
        assertThat(schema.views().get(0).outputs())
            .extracting(TargetView.Output::name)
            .containsExactly("id", "after.note", "n");
      }
    }
    assertThat(files.findings()).isEmpty();
  }
}
