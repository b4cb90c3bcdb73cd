package io.millrace.transform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.GtidSet;
import io.millrace.model.Operation;
import io.millrace.model.Origin;
import io.millrace.model.Rows;
import io.millrace.model.TableLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;

/** A random table, and changes to it as MySQL's text. */
final class RandomRows {
  /** A type, the name that Vitess gives it, and values that matter. */
  record Sample(String declaration, String vitessType, List<String> values) {
    Sample(String declaration, String vitessType, String... values) {
      this(declaration, vitessType, List.of(values));
    }
  }

  private static final List<Sample> SAMPLES =
      List.of(
          new Sample("tinyint", "INT8", "1", "-128", "0"),
          new Sample("tinyint unsigned", "UINT8", "255", "0"),
          new Sample("smallint", "INT16", "-32768", "300"),
          new Sample("smallint unsigned", "UINT16", "65535", "7"),
          new Sample("mediumint unsigned", "UINT24", "16777215", "2"),
          new Sample("int", "INT32", "-2147483648", "70000"),
          new Sample("int unsigned", "UINT32", "4294967295", "3"),
          new Sample("bigint", "INT64", "1700000000123", "-9223372036854775808", "5"),
          new Sample("bigint unsigned", "UINT64", "9223372036854775807", "12"),
          new Sample("year", "YEAR", "2024", "1901"),
          new Sample("decimal(10,2)", "DECIMAL", "12.50", "-0.01"),
          new Sample("float", "FLOAT32", "1.1", "-3.4e38", "0"),
          new Sample("double", "FLOAT64", "0.1", "1e300", "-2.5"),
          new Sample("varchar(40)", "VARCHAR", "17", "TRUE", "größe 🙂", "", "2021-03-04 05:06:07"),
          new Sample("json", "JSON", "{\"a\": 1}", "[]"),
          new Sample("enum('a','b')", "ENUM", "a", "b"),
          new Sample("varbinary(9)", "VARBINARY", "ÿ?>", ""),
          new Sample("date", "DATE", "2024-02-29", "1969-12-31", "0000-00-00", "9999-12-31"),
          new Sample("time(6)", "TIME", "12:34:56.789012", "00:00:00.000000"),
          new Sample(
              "datetime",
              "DATETIME",
              "2024-02-29 23:59:59",
              "0000-00-00 00:00:00",
              "1970-01-02 00:00:00"),
          new Sample(
              "datetime(3)", "DATETIME", "1969-12-31 23:59:59.999", "2038-01-19 03:14:08.001"),
          new Sample(
              "datetime(6)",
              "DATETIME",
              "2024-02-29 01:02:03.456789",
              "1900-01-01 00:00:00.000001"),
          new Sample("timestamp", "TIMESTAMP", "2021-03-04 05:06:07", "1999-12-31 23:59:59"),
          new Sample("bit(9)", "BIT", "\1\2"));

  static final GtidSet POSITION = GtidSet.parse("3e11fa47-71ca-11e1-9e33-c80aa9429562:1-9");
  static final long COMMIT_SECONDS = 1_700_000_000;

  /** Either image is null where the change has none. */
  record Change(Operation operation, List<String> before, List<String> after) {}

  final List<Sample> samples = new ArrayList<>(List.of(new Sample("int", "INT32", "1")));
  final TableLayout layout;
  private final Random random;

  RandomRows(Random random) {
    this.random = random;
    List<Column> columns =
        new ArrayList<>(List.of(new Column("id", new ColumnType("int", null), false, null)));
    for (int count = 1 + random.nextInt(5); count > 0; count--) {
      Sample sample = SAMPLES.get(random.nextInt(SAMPLES.size()));
      samples.add(sample);
      columns.add(
          new Column(
              "c" + columns.size(),
              new ColumnType(sample.declaration, null),
              random.nextBoolean(),
              null));
    }
    layout =
        new TableLayout(
            "ks",
            random.nextBoolean() ? "orders" : "order_lines",
            columns,
            random.nextInt(5) == 0 ? List.of() : List.of("id"));
  }

  /** One of each kind. */
  List<Change> changes(boolean nulls) {
    return List.of(
        new Change(Operation.INSERT, null, row("1", nulls)),
        new Change(Operation.UPDATE, row("1", nulls), row("1", nulls)),
        new Change(Operation.UPDATE, row("1", nulls), row("2", nulls)),
        new Change(Operation.DELETE, row("2", nulls), null));
  }

  Rows batchOf(Change change) {
    Rows.Builder batch = new Rows.Builder(new Origin(layout, "-80", 1, 1));
    batch.row(change.operation, 9, 0, COMMIT_SECONDS);
    batch.position(9, () -> POSITION);
    Stream.of(change.before, change.after)
        .filter(Objects::nonNull)
        .forEach(
            row ->
                batch.image(
                    row.stream()
                        .mapToInt(value -> value == null ? -1 : value.getBytes(UTF_8).length)
                        .toArray(),
                    ByteBuffer.wrap(
                        row.stream().filter(Objects::nonNull).collect(joining()).getBytes(UTF_8))));
    return batch.build();
  }

  private List<String> row(String id, boolean nulls) {
    List<String> row = new ArrayList<>(List.of(id));
    for (int index = 1; index < samples.size(); index++) {
      List<String> values = samples.get(index).values;
      row.add(
          !nulls
              ? values.get(0)
              : layout.columns().get(index).nullable() && random.nextInt(3) == 0
                  ? null
                  : values.get(random.nextInt(values.size())));
    }
    return row;
  }
}
