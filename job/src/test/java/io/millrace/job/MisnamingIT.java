package io.millrace.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testbed.Keyspace;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A row is still unread when its table changes. Id 1 is on a shard that tracks no schemas, and 4 on
 * one that does.
 */
class MisnamingIT extends Scenario {
  /** A change that Vitess answers with wrong values, or with an error. */
  private record Case(String change, String columns) {}

  private static final List<Case> CASES =
      List.of(
          new Case("add newcol varchar(64) after a", ""),
          new Case("add newcol varchar(64) after a", "id, a, b"),
          new Case("modify c varchar(9) after id", ""),
          new Case("drop a, add d varchar(9) after c", "id, b, c"),
          new Case("drop b", ""),
          new Case("rename column b to z", ""),
          new Case("modify u bigint", ""),
          new Case("modify u varchar(20)", ""),
          new Case("modify e enum('y', 'x')", ""),
          new Case("modify l varchar(9) charset utf8mb4", ""));

  MisnamingIT() {
    super(Keyspace.HALF_TRACKED);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void noValueEverLandsUnderAnotherName(int id) throws Exception {
    StringJoiner tables = new StringJoiner(", ", "tables: [", "]");
    List<String> sharding = new ArrayList<>();
    for (int n = 0; n < CASES.size(); n++) {
      sql(LagIT.create("t" + n));
      sharding.addAll(List.of("t" + n, "id"));
      String columns = CASES.get(n).columns;
      tables.add("{name: t" + n + (columns.isEmpty() ? "" : ", columns: [" + columns + "]") + "}");
    }
    shardBy(sharding.toArray(String[]::new));
    sourceExtra = "propagate-new-columns: true\non-incompatible-schema: resync";
    pipeline(tables.toString());
    run(0);
    for (int n = 0; n < CASES.size(); n++) {
      sql(LagIT.insert("t" + n, id), "alter table t" + n + " " + CASES.get(n).change);
    }
    try (InsertSpy spy = new InsertSpy(url)) {
      url = spy.url();
      pipeline(tables.toString());
      runAndVerify();
      assertThat(spy.rows(clickHouse))
          .hasSizeGreaterThanOrEqualTo(CASES.size())
          .allSatisfy(
              row ->
                  assertThat(row.entrySet())
                      .allMatch(
                          cell ->
                              cell.getKey().startsWith("_")
                                  || cell.getValue().equals(rightValue(cell.getKey(), id)),
                          "holds its own value"));
    }
  }

  private static String rightValue(String column, int id) {
    return switch (column) {
      case "id" -> "" + id;
      case "u" -> "4000000000";
      case "e" -> "x";
      case "l" -> "é";
      case "z" -> "b";
      case "newcol", "d" -> "null";
      default -> column;
    };
  }

  /** The tracker never learns of DDL from another database, and goes on naming values as before. */
  @Test
  void aStaleTrackedSchemaIsNotTrusted() throws Exception {
    // The tracker may still be at another test's table of this name.
    sql(LagIT.create("t") + " comment '" + database + "'");
    shardBy("t", "id");
    try (Connection tracked = vitess.connect(keyspace.name() + ":80-")) {
      eventually()
          .until(
              () ->
                  rows(
                          tracked,
                          "select convert(ddl using utf8mb4) from _vt.schema_version order by id desc limit 1")
                      .get(0)
                      .contains(database));
    }
    for (String shard : keyspace.shards()) {
      String move =
          "use mysql; alter table vt_" + keyspace.name() + ".t modify c varchar(9) after l";
      vitess.direct(keyspace.name(), shard, move.getBytes(UTF_8));
    }
    run(0);
    sql(LagIT.insert("t", 4));
    assertThat(run(1)).contains("[incompatible-schema]", "_vt.schema_version");
    assertThat(target("SELECT * FROM $.t")).isEmpty();
  }
}
