package io.millrace.model;

import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Predicate;

/**
 * A row that cannot be converted, and is set aside.
 *
 * @param position the shard's, once the row's transaction is committed
 * @param values the row as a JSON object
 */
public record DeadLetter(Origin origin, String position, String values, Finding reason)
    implements StreamEvent {

  /** Of the row at a cursor. Bytes are written in hexadecimal. */
  public static DeadLetter of(Rows rows, RowCursor row, Finding reason) {
    return of(rows, row, column -> true, reason);
  }

  public static DeadLetter of(Rows rows, RowCursor row, Predicate<String> shown, Finding reason) {
    RowImage image = row.operation().hasAfter() ? row.after() : row.before();
    List<Column> columns = rows.origin().layout().columns();
    StringJoiner values = new StringJoiner(",", "{", "}");
    for (int index = 0; index < columns.size(); index++) {
      if (!shown.test(columns.get(index).name())) {
        continue;
      }
      ColumnType.Kind kind = columns.get(index).type().kind();
      boolean bytes =
          kind == ColumnType.Kind.BINARY
              || kind == ColumnType.Kind.BIT
              || kind == ColumnType.Kind.SPATIAL;
      String text =
          bytes && !image.isNull(index)
              ? HexFormat.of().formatHex(image.data(), image.start(index), image.end(index))
              : image.text(index);
      values.add(
          Json.write(columns.get(index).name()) + ":" + (text == null ? "null" : Json.write(text)));
    }
    return new DeadLetter(
        rows.origin(), positionIn(rows.positions(), row.transaction()), values.toString(), reason);
  }

  public static String positionIn(Map<Long, GtidSet> positions, long transaction) {
    return Objects.toString(positions.get(transaction), "");
  }
}
