package io.millrace.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A table of an id and a nullable note. */
final class Fixtures {
  private Fixtures() {}

  static Origin origin(String table) {
    List<Column> columns =
        List.of(
            new Column("id", new ColumnType("bigint", null), false, null),
            new Column("note", new ColumnType("text", "utf8mb4"), true, "é"));
    return new Origin(new TableLayout("shop", table, columns, List.of("id")), "-80", 2, 7);
  }

  static void addImage(Rows.Builder batch, List<@Nullable String> values) {
    int[] lengths =
        values.stream()
            .mapToInt(value -> value == null ? -1 : value.getBytes(UTF_8).length)
            .toArray();
    batch.image(
        lengths,
        ByteBuffer.wrap(
            values.stream().filter(Objects::nonNull).collect(joining()).getBytes(UTF_8)));
  }
}
