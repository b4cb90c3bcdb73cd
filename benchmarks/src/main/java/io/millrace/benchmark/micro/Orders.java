package io.millrace.benchmark.micro;

import binlogdata.Binlogdata.RowChange;
import com.google.protobuf.ByteString;
import io.millrace.benchmark.data.Field;
import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.Lineage;
import io.millrace.model.Origin;
import io.millrace.source.TableSelection;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.catalog.TableDefinition;
import io.millrace.source.value.Charsets;
import io.millrace.source.value.ImageWriter;
import io.vitess.proto.Query;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** A thousand rows like those of the workloads with 12 columns, for the microbenchmarks. */
final class Orders {
  static final int ROWS = 1000;

  private Orders() {}

  static Origin origin() {
    return new Origin(table().layout("shop"), "0", 1, 1);
  }

  static ImageWriter images() {
    return ImageWriter.forBinlog(
        table(),
        new Charsets(
            query -> {
              throw new IllegalStateException("no column needs MySQL's help");
            }));
  }

  private static SourceTable table() {
    List<Column> columns =
        Field.first(12).stream()
            .map(
                field ->
                    new Column(
                        field.name(),
                        new ColumnType(field.mysqlType().split(" ")[0], null),
                        !field.mysqlType().contains("not null"),
                        null))
            .toList();
    List<String> key = List.of("id");
    List<Lineage.Trait> traits =
        columns.stream()
            .map(column -> new Lineage.Trait(column.name(), List.of(), Lineage.Age.ORIGINAL, true))
            .toList();
    return new SourceTable(
        new TableDefinition("orders", "InnoDB", "utf8mb4", columns, "PRIMARY", key, false, false),
        TableSelection.of("orders"),
        key,
        false,
        Map.of(),
        new Lineage(0, traits, List.of(), List.of(), null),
        Map.of(),
        List.of());
  }

  static List<RowChange> inserts() {
    Random random = new Random(1);
    return IntStream.range(0, ROWS)
        .mapToObj(n -> RowChange.newBuilder().setAfter(row(random)).build())
        .toList();
  }

  private static Query.Row row(Random random) {
    List<String> values =
        Field.first(12).stream().map(field -> text(field.kind(), random)).toList();
    return Query.Row.newBuilder()
        .addAllLengths(values.stream().map(value -> (long) value.length()).toList())
        .setValues(ByteString.copyFromUtf8(String.join("", values)))
        .build();
  }

  private static String text(Field.Kind kind, Random random) {
    return switch (kind) {
      case ID, REFERENCE -> Integer.toString(random.nextInt(1_000_000_000));
      case QUANTITY -> Integer.toString(random.nextInt(1000));
      case MONEY -> BigDecimal.valueOf(random.nextInt(25_000_000), 2).toString();
      case REAL -> Double.toString(random.nextInt(1_000_000) / 16.0);
      case EMAIL -> "user" + random.nextInt(1_000_000) + "@example.com";
      case STATUS -> "paid";
      case NOTE -> "parcel " + random.nextInt(Integer.MAX_VALUE) + " at the door";
      case MOMENT ->
          "2025-01-%s 12:%s:56.789".formatted(random.nextInt(10, 32), random.nextInt(10, 60));
    };
  }
}
