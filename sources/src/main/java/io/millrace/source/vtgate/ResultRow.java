package io.millrace.source.vtgate;

import com.google.protobuf.ByteString;
import io.vitess.proto.Query;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One row of a query's answer. */
public final class ResultRow {
  private final @Nullable ByteString[] cells;

  ResultRow(@Nullable ByteString[] cells) {
    this.cells = cells;
  }

  ResultRow(Query.Row row) {
    cells = new ByteString[row.getLengthsCount()];
    int start = 0;
    for (int column = 0; column < cells.length; column++) {
      int length = (int) row.getLengths(column);
      if (length >= 0) {
        cells[column] = row.getValues().substring(start, start + length);
        start += length;
      }
    }
  }

  public @Nullable String textOrNull(int column) {
    ByteString cell = cells[column];
    return cell == null ? null : cell.toStringUtf8();
  }

  /** NULL reads as the empty text. */
  public String text(int column) {
    return Objects.requireNonNullElse(textOrNull(column), "");
  }
}
