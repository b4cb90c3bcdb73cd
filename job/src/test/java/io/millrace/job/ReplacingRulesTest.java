package io.millrace.job;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whether updates and deletes replace their rows, in a target and in the tables that it feeds. */
class ReplacingRulesTest extends Offline {
  private static final String RAW =
      "CREATE TABLE t (id Int32, x Int32, __deleted String) ENGINE = Null;";
  private static final String ENVELOPES =
      "CREATE TABLE t (before String, after String, op String, ts_ms UInt64) ENGINE = Null;";
  private static final String ROWS =
      "CREATE TABLE r (id Int32, v UInt64, gone UInt8) ENGINE = ReplacingMergeTree(v, gone) ORDER BY id;";

  @Test
  void deletesMustArriveAndShow() throws Exception {
    source += UNWRAP;
    expect(findings(table("id Int32")), "warning deletes-lost|look like updates");
    source +=
        "transforms.u.delete.tombstone.handling.mode=\ntransforms.u.delete.handling.mode=rewrite\n";
    expect(findings(table("id Int32, __deleted String")));
    expect(
        findings(table("id Int32"), "--debezium-version", "3.2"),
        "warning deletes-lost|leaves a null",
        "warning option-no-effect|since Debezium 3.2");
    source = VITESS + FLATTEN;
    expect(
        findings(table("op String, `after.id` Int32")),
        "warning deletes-lost|nothing says which row");
  }

  @Test
  void keysThatBreakReplacingAreNamed() throws Exception {
    source += UNWRAP;
    String replacing =
        "CREATE TABLE t (id Int32, x Int32, __deleted String, k Int32 MATERIALIZED id) ENGINE = ReplicatedReplacingMergeTree('/a', 'b') ";
    expect(findings(replacing + "ORDER BY k"));
    expect(
        findings(replacing + "PARTITION BY x % 2 ORDER BY id"),
        "warning replacing-key|partition key");
    expect(
        findings(replacing + "ORDER BY x"),
        "warning replacing-key|lacks id",
        "warning replacing-key|depends on x");
  }

  private static String view(String name, String query) {
    return "CREATE MATERIALIZED VIEW " + name + " TO r AS " + query + ";";
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "__deleted = 'false'",
        "x > 0 AND t.__deleted != 'true'",
        "__deleted NOT IN ('true')"
      })
  void aViewThatFiltersDeletesOutLosesThem(String condition) throws Exception {
    source += UNWRAP;
    String upserts = view("a", "SELECT id, 1 AS v, 0 AS gone FROM t WHERE " + condition);
    expect(
        findings(RAW + ROWS + upserts),
        "warning deletes-lost|source table t never reach target r|view a");
    expect(
        findings(
            RAW
                + ROWS
                + upserts
                + view("b", "SELECT id, 1 AS v, 1 AS gone FROM t WHERE __deleted = 'true'")));
  }

  @Test
  void aViewMustPassOnWhatMarksADelete() throws Exception {
    source += UNWRAP;
    expect(
        findings(RAW + ROWS + view("a", "SELECT id, 1 AS v, 0 AS gone FROM t")),
        "warning deletes-lost|look like updates in target r");
    expect(
        findings(
            RAW
                + ROWS
                + view(
                    "a",
                    "SELECT id, 1 AS v, __deleted = 'true' AS gone FROM t WHERE __deleted = 'false' OR x > 0")));
  }

  @Test
  void theEnginesDeleteColumnMustFollowTheDelete() throws Exception {
    source += UNWRAP;
    String target =
        "CREATE TABLE t (id Int32, __deleted String, v UInt64 MATERIALIZED 1, gone UInt8 MATERIALIZED %s)"
            + " ENGINE = ReplicatedReplacingMergeTree('/a', '{replica}', v, gone) ORDER BY id;";
    expect(findings(target.formatted("0")), "warning deletes-lost|never set gone");
    expect(findings(target.formatted("__deleted = 'true'")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT JSONExtractInt(if(op = 'd', before, after), '%s') AS id",
        "SELECT JSON_VALUE(if(op = 'd', before, after), '$.%s') AS id",
        "WITH if(op = 'd', before, after) AS image SELECT JSONExtract(image, '%s', 'Int32') AS id"
      })
  void aViewOverARawEnvelopeTakesOnlyWhatItExtracts(String select) throws Exception {
    String targets = ENVELOPES + ROWS + view("a", select + ", ts_ms AS v, op = 'd' AS gone FROM t");
    expect(findings(targets.formatted("id")));
    expect(
        findings(targets.formatted("x")),
        "warning replacing-key|lacks id",
        "warning replacing-key|depends on x,");
  }

  @Test
  void aDistributedTableIsFollowedToItsShards() throws Exception {
    source += UNWRAP;
    String targets =
        "CREATE TABLE db.part (id Int32, x Int32, __deleted String) ENGINE = ReplacingMergeTree ORDER BY (%s);"
            + "CREATE TABLE db.t AS db.part ENGINE = Distributed('{cluster}', currentDatabase(), part, %s);";
    expect(findings(targets.formatted("id", "cityHash64(id)")));
    expect(
        findings(targets.formatted("x, id", "id")),
        "warning replacing-key|sorting key of db.part depends on x");
    expect(
        findings(targets.formatted("id", "x")),
        "warning replacing-key|sharding key of db.t depends on x");
    expect(findings(targets.formatted("id", "rand()")), "warning replacing-key|db.t|at random");
  }

  @Test
  void theCommitsTimeIsNoVersionBesideACopy() throws Exception {
    source += UNWRAP + "transforms.u.add.fields=source.ts_ms,ts_ns";
    String target =
        "CREATE TABLE t (id Int32, __deleted String, __source_ts_ms UInt64, __ts_ns UInt64) ENGINE = ReplacingMergeTree(%s) ORDER BY id;";
    expect(findingsAfterImport(target.formatted("__ts_ns")));
    expect(
        findingsAfterImport(target.formatted("__source_ts_ms")),
        "warning replacing-key|copied row|ts_ns");
  }
}
