package io.millrace.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Changes values for an operator between the source and the sink. A batch itself is immutable. */
public final class RowEdits {

  private RowEdits() {}

  /**
   * Returns the batch with each value of a column replaced, before and after every change. NULL
   * stays NULL.
   *
   * @param edit takes and gives a value of the column's type, as {@link Rows} describes them. For
   *     replays to be harmless, it must always give the same result for the same value
   * @throws IllegalArgumentException if there is no such column, or its values are not text
   */
  public static Rows replaceText(Rows rows, String column, UnaryOperator<String> edit) {
    TableLayout layout = rows.origin().layout();
    int edited = layout.indexOf(column);
    ColumnType type = layout.columns().get(edited).type();
    if (Set.of(ColumnType.Kind.BINARY, ColumnType.Kind.BIT, ColumnType.Kind.SPATIAL)
        .contains(type.kind())) {
      throw new IllegalArgumentException(
          layout.table() + "." + column + " is " + type + ", whose values are not text");
    }
    Rows.Builder out = new Rows.Builder(rows.origin());
    rows.positions().forEach((transaction, position) -> out.position(transaction, () -> position));
    int[] lengths = new int[layout.columns().size()];
    for (RowCursor row = rows.cursor(); row.next(); ) {
      out.row(row.operation(), row.transaction(), row.ordinal(), row.commitSeconds());
      if (row.operation().hasBefore()) {
        out.image(lengths, copy(row.before(), lengths, edited, edit));
      }
      if (row.operation().hasAfter()) {
        out.image(lengths, copy(row.after(), lengths, edited, edit));
      }
    }
    return out.build();
  }

  /** Returns the image's values, and fills in their lengths. */
  private static ByteBuffer copy(
      RowImage image, int[] lengths, int edited, UnaryOperator<String> edit) {
    ByteWriter values = new ByteWriter();
    for (int column = 0; column < lengths.length; column++) {
      int start = values.size();
      String text = column == edited ? image.text(column) : null;
      if (text == null) {
        values.write(image.data(), image.start(column), image.end(column) - image.start(column));
      } else {
        values.write(edit.apply(text).getBytes(UTF_8));
      }
      lengths[column] = image.isNull(column) ? -1 : values.size() - start;
    }
    return ByteBuffer.wrap(values.toArray());
  }
}
