package io.millrace.dist;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.pipeline.SchemaChangeBehavior;
import org.apache.flink.cdc.common.source.MetadataAccessor;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

/** Both connectors together. */
class CdcPipelineIT extends OnServers {

  private final Map<String, String> options =
      new HashMap<>(
          Map.of(
              "endpoint",
              vitess.grpc(),
              "keyspace",
              KEYSPACE,
              "tablet-type",
              "primary",
              "propagate-new-columns",
              "true"));

  @Test
  void copiesStreamsAndFollowsShardsThatChangeOneByOne() throws Exception {
    onlyTable("t", "id int primary key, a varchar(20) not null, b int not null, card text");
    options.put("exclude-columns", "t.card");
    sql(
        "insert into t (id, a, b, card) values (1, 'one', 1, 'x'), (2, 'two', 2, 'x'), (4, 'four', 4, 'x')");
    run(2, null);
    awaitEqual("id, a, b");

    sql(
        "insert into t (id, a, b) values (3, 'three', 3)",
        "update t set a = 'vier' where id = 4",
        "delete from t where id = 2");
    vitess.bypass(KEYSPACE, "-80", "update t set id = 5 where id = 3");
    awaitEqual("id, a, b");
    String beforeChanges = savepoint();

    vitess.bypass(
        KEYSPACE,
        "-80",
        "alter table t add c varchar(9) not null default 'it''s'; alter table t rename column a to `z z`;"
            + " alter table t drop b; update t set c = 'new' where id = 1");
    awaitTarget("SELECT c FROM $.t FINAL WHERE id = 1", List.of("new"));
    vitess.bypass(KEYSPACE, "80-", "update t set a = 'lags', b = 44");
    awaitTarget(
        "SELECT `z z`, b, c FROM $.t FINAL WHERE id = 4 FORMAT TSVRaw", List.of("lags\t44\tit's"));
    String betweenShards = savepoint();
    cancel();
    vitess.bypass(KEYSPACE, "80-", "update t set a = 'still lags'");
    run(3, betweenShards);
    awaitTarget(
        "SELECT `z z`, c FROM $.t FINAL WHERE id = 4 FORMAT TSVRaw", List.of("still lags\tit's"));

    vitess.bypass(
        KEYSPACE,
        "80-",
        "alter table t add c varchar(9) not null default 'it''s'; alter table t rename column a to `z z`; alter table t drop b");
    eventually()
        .untilAsserted(
            () -> assertThat(columnsOf("t")).containsExactly("id Int32", "z z String", "c String"));
    awaitEqual("id, `z z`, c");
    assertThat(
            target(
                "SELECT count() FROM $.t FINAL WHERE id = 5 AND _version < bitShiftLeft(toUInt128(2), 96)"))
        .as("a row that no recopy has touched")
        .containsExactly("1");

    // Old names and a dropped column meet the table as it is now.
    cancel();
    sql("update t set `z z` = 'replayed' where id = 4", "delete from t where id = 1");
    options.put("on-incompatible-schema", "resync");
    run(1, beforeChanges);
    awaitEqual("id, `z z`, c");
    assertThat(columnsOf("t")).containsExactly("id Int32", "z z String", "c String");
  }

  @Test
  void aRecopyAndAFreshStartLeaveNoOldRow() throws Exception {
    onlyTable("t", "id int primary key, a varchar(20)");
    sql("insert into t (id, a) values (1, '1'), (2, '2'), (4, '4')");
    run(2, null);
    awaitEqual("id, a");

    vitess.bypass(KEYSPACE, "-80", "truncate t; insert into t values (3, '3')");
    awaitEqual("id, a");
    sql("alter table t modify a int, modify id bigint");
    eventually()
        .untilAsserted(
            () -> assertThat(columnsOf("t")).containsExactly("id Int64", "a Nullable(Int32)"));
    awaitEqual("id, a");

    sql("alter table t rename column a to b");
    awaitEqual("id, b");
    sql("alter table t rename column b to a");
    awaitEqual("id, a");

    cancel();
    sql("delete from t where id = 4", "insert into t (id, a) values (1, 11)");
    run(1, null);
    awaitEqual("id, a");
  }

  @Test
  void aTableIsDroppedAndMadeAgain() throws Exception {
    onlyTable("t", "id int primary key, a int");
    sql("insert into t (id, a) values (1, 1), (4, 4)");
    run(1, null);
    awaitEqual("id, a");
    sql("drop table t");
    awaitTarget("EXISTS $.t", List.of("0"));
    onlyTable("t", "id int primary key, b text");
    sql("insert into t (id, b) values (2, 'two')");
    awaitEqual("id, b");
    assertThat(columnsOf("t")).containsExactly("id Int32", "b Nullable(String)");
  }

  @Test
  void noCopiedRowOvertakesAChange() throws Exception {
    onlyTable("t", "id int primary key, a int, padding text");
    sql(
        IntStream.rangeClosed(1, 600)
            .mapToObj(id -> "(" + id + ", 0, repeat('x', 4000))")
            .collect(joining(", ", "insert into t (id, a, padding) values ", "")));
    options.put("copy-rate", "100");
    run(1, null);
    eventually().until(() -> !target("SELECT id FROM $.t LIMIT 1").isEmpty());
    sql("update t set a = 1 where id > 550", "delete from t where id between 500 and 550");
    assertThat(target("SELECT id FROM $.t WHERE id = 499")).as("the copy is under way").isEmpty();
    // Only the end of both copies brings the table to this size.
    awaitTarget("SELECT uniqExact(id) FROM $.t", List.of("600"));
    awaitEqual("id, a");
  }

  @Test
  void carriesEveryValueOfTheTypesThatFlinkCdcLacks() throws Exception {
    record Case(String mysql, String value, String cdc, String stored) {}
    List<Case> cases =
        List.of(
            new Case("tinyint", "-128", "TINYINT", "-128"),
            new Case("tinyint unsigned", "255", "SMALLINT", "255"),
            new Case("smallint unsigned", "65535", "INT", "65535"),
            new Case("int(12) zerofill", "4294967295", "BIGINT", "4294967295"),
            new Case("bigint", "-9223372036854775808", "BIGINT", "-9223372036854775808"),
            new Case(
                "bigint unsigned",
                "18446744073709551615",
                "DECIMAL(20, 0)",
                "18446744073709551615"),
            new Case(
                "decimal(38,2)",
                "-" + "9".repeat(36) + ".99",
                "DECIMAL(38, 2)",
                "-" + "9".repeat(36) + ".99"),
            new Case(
                "decimal(65,30)",
                "9".repeat(35) + "." + "1".repeat(30),
                "STRING",
                "9".repeat(35) + "." + "1".repeat(30)),
            new Case("bit(9)", "b'100000001'", "BIGINT", "257"),
            new Case("bit(64)", "0xFFFFFFFFFFFFFFFF", "DECIMAL(20, 0)", "18446744073709551615"),
            new Case("float", "1.2345678", "FLOAT", "1.2345678"),
            new Case("double", "1.7976931348623157e308", "DOUBLE", "1.7976931348623157e308"),
            new Case("year", "2155", "SMALLINT", "2155"),
            new Case("date", "'1900-01-01'", "DATE", "1900-01-01"),
            new Case(
                "datetime(6)",
                "'1000-01-01 00:00:00.000001'",
                "TIMESTAMP(6)",
                "1000-01-01 00:00:00.000001"),
            new Case(
                "datetime(3)",
                "'1969-12-31 23:59:59.999'",
                "TIMESTAMP(3)",
                "1969-12-31 23:59:59.999"),
            new Case(
                "timestamp(6)",
                "from_unixtime(86400.000001)",
                "TIMESTAMP_LTZ(6)",
                "1970-01-02 00:00:00.000001"),
            new Case("time(6)", "'-838:59:58.999999'", "BIGINT", "-3020398999999"),
            new Case("varchar(4) charset utf8mb4", "'é😀'", "VARCHAR(4)", "é😀"),
            new Case("binary(3)", "0x41", "BYTES", "A\0\0"),
            new Case("enum('a','b')", "'b'", "STRING", "b"),
            new Case("json", "'[1, null]'", "STRING", "[1, null]"),
            new Case("date", "'1000-01-01'", "STRING", "1000-01-01"));
    List<String> names = IntStream.range(0, cases.size()).mapToObj(index -> "c" + index).toList();
    String columns = String.join(", ", names);
    onlyTable(
        "t",
        "id int primary key, "
            + IntStream.range(0, cases.size())
                .mapToObj(index -> names.get(index) + " " + cases.get(index).mysql)
                .collect(joining(", ")));
    options.put("text-columns", "t." + names.get(names.size() - 1));
    String insert =
        "insert into t (id, "
            + columns
            + ") values (%d, "
            + cases.stream().map(Case::value).collect(joining(", "))
            + ")";
    String stored = cases.stream().map(Case::stored).collect(joining("\t"));
    String query = "SELECT " + columns + " FROM $.t FINAL ORDER BY id FORMAT TSVRaw";

    MetadataAccessor metadata = CdcPipeline.source(flink(1, null), options).getMetadataAccessor();
    assertThat(metadata.listTables(null, KEYSPACE)).containsExactly(TableId.tableId(KEYSPACE, "t"));
    assertThat(
            metadata.getTableSchema(TableId.tableId(KEYSPACE, "t")).getColumnDataTypes().stream()
                .skip(1)
                .map(DataType::asSummaryString))
        .containsExactlyElementsOf(cases.stream().map(Case::cdc).toList());

    sql(insert.formatted(1));
    run(1, null);
    awaitTarget(query, List.of(stored));
    sql(insert.formatted(2), "insert into t (id) values (3)");
    awaitTarget(
        query,
        List.of(stored, stored, String.join("\t", Collections.nCopies(cases.size(), "\\N"))));

    vitess.bypass(
        KEYSPACE, "-80", "set sql_mode = ''; update t set c13 = '2023-00-00' where id = 2");
    assertThatThrownBy(this::awaitEnd)
        .rootCause()
        .hasMessageContainingAll("t.c13", "2023-00-00", "id=2", "text-columns");
  }

  private void run(int parallelism, String savepoint) throws Exception {
    StreamExecutionEnvironment flink = flink(parallelism, savepoint);
    CdcPipeline.write(
        CdcPipeline.read(flink, options), clickHouse, database, SchemaChangeBehavior.EVOLVE);
    start(flink);
  }

  private void awaitEqual(String columns) throws SQLException {
    awaitTarget(
        "SELECT " + columns + " FROM $.t FINAL ORDER BY id FORMAT TSVRaw",
        rows(KEYSPACE, "select " + columns + " from t order by id"));
  }
}
