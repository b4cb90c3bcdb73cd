package io.millrace.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.data.DecimalData;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.data.TimeData;
import org.apache.flink.cdc.common.data.TimestampData;
import org.apache.flink.cdc.common.data.ZonedTimestampData;
import org.apache.flink.cdc.common.data.binary.BinaryStringData;
import org.apache.flink.cdc.common.event.AddColumnEvent;
import org.apache.flink.cdc.common.event.AlterColumnTypeEvent;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.DropColumnEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.RenameColumnEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.event.TruncateTableEvent;
import org.apache.flink.cdc.common.pipeline.SchemaChangeBehavior;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.cdc.common.utils.SchemaUtils;
import org.apache.flink.cdc.runtime.typeutils.BinaryRecordDataGenerator;
import org.apache.flink.cdc.runtime.typeutils.EventTypeInfo;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

/** The sink behind upstreams other than Vitess. */
class CdcSinkIT extends OnServers {

  private static final TableId TABLE = TableId.tableId("shop", "o`dd 'name");
  private static final String ALL =
      "SELECT * EXCEPT (_version, _is_deleted) FROM $.\"o`dd 'name\" FINAL ORDER BY id FORMAT TSVRaw";

  private final List<Event> events = new ArrayList<>();
  private Schema schema;

  @Test
  void aReplayOfEveryKindOfChangeEndsAlike() throws Exception {
    create(
        Column.physicalColumn("a", DataTypes.STRING()),
        Column.physicalColumn("b", DataTypes.BIGINT().notNull()),
        Column.physicalColumn("gone", DataTypes.BOOLEAN()));
    insert(1, "one", 1L, true);
    insert(2, "two", Long.MIN_VALUE, false);
    events.add(
        DataChangeEvent.updateEvent(TABLE, row(1, "one", 1L, true), row(3, "moved", 1L, true)));
    alter(new RenameColumnEvent(TABLE, Map.of("a", "z")));
    alter(
        new AddColumnEvent(
            TABLE,
            List.of(
                AddColumnEvent.first(
                    Column.physicalColumn(
                        "c", DataTypes.STRING(), null, "'); DROP TABLE x --\\")))));
    alter(new AlterColumnTypeEvent(TABLE, Map.of("gone", DataTypes.INT())));
    alter(new RenameColumnEvent(TABLE, Map.of("gone", "going")));
    alter(new DropColumnEvent(TABLE, List.of("going")));
    alter(
        new AlterColumnTypeEvent(
            TABLE, Map.of("id", DataTypes.BIGINT().notNull(), "b", DataTypes.DECIMAL(20, 0))));
    events.add(DataChangeEvent.replaceEvent(TABLE, row("new", 1L << 40, "far", null)));
    insert("new", 4L, "four", null);
    events.add(DataChangeEvent.deleteEvent(TABLE, row(null, 4L, null, null)));

    for (int run = 0; run < 3; run++) {
      if (run == 2) {
        // From a later checkpoint, so that no row brings the dropped column back.
        events.subList(1, 4).clear();
      }
      runToEnd(SchemaChangeBehavior.EVOLVE);
      assertThat(target(ALL))
          .containsExactly(
              "2\ttwo\t-9223372036854775808\t'); DROP TABLE x --\\",
              "3\tmoved\t1\t'); DROP TABLE x --\\",
              "1099511627776\tfar\t\\N\tnew");
    }
  }

  @Test
  void aRestartBeatsHigherCountersAndLenientKeepsOldColumns() throws Exception {
    create(Column.physicalColumn("a", DataTypes.STRING().notNull()));
    IntStream.range(0, 100).forEach(count -> insert(1, "first run " + count));
    runToEnd(SchemaChangeBehavior.LENIENT);
    assertThat(target(ALL)).containsExactly("1\tfirst run 99");

    events.subList(1, events.size()).clear();
    insert(1, "second run");
    alter(new RenameColumnEvent(TABLE, Map.of("a", "z")));
    insert(2, "two");
    runToEnd(SchemaChangeBehavior.LENIENT);
    assertThat(target(ALL)).containsExactly("1\tsecond run\t\\N", "2\t\\N\ttwo");
  }

  @Test
  void storesTheTypesThatMySqlLacks() throws Exception {
    create(
        Column.physicalColumn("flag", DataTypes.BOOLEAN()),
        Column.physicalColumn("clock", DataTypes.TIME(3)),
        Column.physicalColumn("nanos", DataTypes.TIMESTAMP(9)),
        Column.physicalColumn("zoned", DataTypes.TIMESTAMP_TZ(6)));
    insert(
        1,
        true,
        TimeData.fromIsoLocalTimeString("23:59:59.999"),
        TimestampData.fromLocalDateTime(LocalDateTime.parse("9999-12-31T23:59:59.123456789")),
        ZonedTimestampData.fromZonedDateTime(
            ZonedDateTime.parse("2024-02-29T01:02:03.000004+05:45")));
    runToEnd(SchemaChangeBehavior.EVOLVE);
    assertThat(target(ALL))
        .containsExactly(
            "1\t1\t86399999000\t9999-12-31 23:59:59.123456789\t2024-02-29T01:02:03.000004+05:45");
  }

  @Test
  void stopsWhereOlderRowsWouldBeWrong() {
    Column price = Column.physicalColumn("a", DataTypes.DECIMAL(9, 4));
    Map<String, List<SchemaChangeEvent>> cases =
        Map.of(
            "may change its values",
            List.of(new AlterColumnTypeEvent(TABLE, Map.of("a", DataTypes.DECIMAL(9, 2)))),
            "CURRENT_TIMESTAMP is no constant",
            List.of(
                new AddColumnEvent(
                    TABLE,
                    List.of(
                        AddColumnEvent.last(
                            Column.physicalColumn(
                                "at", DataTypes.TIMESTAMP(0), null, "CURRENT_TIMESTAMP"))))),
            "the name a is used again",
            List.of(
                new RenameColumnEvent(TABLE, Map.of("a", "z")),
                new AddColumnEvent(TABLE, List.of(AddColumnEvent.last(price)))));
    cases.forEach(
        (cause, changes) -> {
          clickHouse.query("DROP DATABASE IF EXISTS " + database + " SYNC");
          events.clear();
          create(price);
          insert(1, DecimalData.fromUnscaledLong(12345, 9, 4));
          changes.forEach(this::alter);
          insert(Arrays.copyOf(new Object[] {2}, schema.getColumnCount()));
          assertThatThrownBy(() -> runToEnd(SchemaChangeBehavior.EVOLVE))
              .rootCause()
              .hasMessageContainingAll(cause, "Fix: drop that table");
          assertThat(target(ALL)).containsExactly("1\t1.2345");
        });
  }

  @Test
  void aReplayedDropSparesTheColumnThatHasTakenItsName() throws Exception {
    create(
        Column.physicalColumn("a", DataTypes.INT()),
        Column.physicalColumn("next", DataTypes.INT()));
    insert(1, 2, 3);
    alter(new DropColumnEvent(TABLE, List.of("a")));
    alter(new RenameColumnEvent(TABLE, Map.of("next", "a")));
    runToEnd(SchemaChangeBehavior.EVOLVE);
    events.remove(1);
    assertThatThrownBy(() -> runToEnd(SchemaChangeBehavior.EVOLVE))
        .rootCause()
        .hasMessageContaining("may be a replay");
    assertThat(target(ALL)).containsExactly("1\t3");
  }

  @Test
  void leavesSomeoneElsesTableAlone() {
    target("CREATE DATABASE $");
    target("CREATE TABLE $.\"o`dd 'name\" ENGINE = MergeTree ORDER BY id AS SELECT 7 AS id");
    create();
    alter(new TruncateTableEvent(TABLE));
    assertThatThrownBy(() -> runToEnd(SchemaChangeBehavior.EVOLVE))
        .rootCause()
        .hasMessageContaining("was not made by Millrace");
    assertThat(target("SELECT id FROM $.\"o`dd 'name\"")).containsExactly("7");
  }

  private void create(Column... columns) {
    Schema.Builder builder =
        Schema.newBuilder().physicalColumn("id", DataTypes.INT().notNull()).primaryKey("id");
    Stream.of(columns).forEach(builder::column);
    alter(new CreateTableEvent(TABLE, builder.build()));
  }

  private void alter(SchemaChangeEvent change) {
    schema = SchemaUtils.applySchemaChangeEvent(schema, change);
    events.add(change);
  }

  private void insert(Object... values) {
    events.add(DataChangeEvent.insertEvent(TABLE, row(values)));
  }

  private RecordData row(Object... values) {
    return new BinaryRecordDataGenerator(schema.getColumnDataTypes().toArray(DataType[]::new))
        .generate(
            Stream.of(values)
                .map(
                    value ->
                        value instanceof String text ? BinaryStringData.fromString(text) : value)
                .toArray());
  }

  private void runToEnd(SchemaChangeBehavior behavior) throws Exception {
    StreamExecutionEnvironment flink = flink(1, null);
    CdcPipeline.write(flink.fromData(events, new EventTypeInfo()), clickHouse, database, behavior);
    start(flink);
    awaitEnd();
  }
}
