package io.millrace.benchmark.micro;

import io.millrace.model.ByteWriter;
import io.millrace.model.RowCursor;
import io.millrace.model.Rows;
import io.millrace.model.TableLayout;
import io.millrace.sink.InvalidDates;
import io.millrace.sink.encode.ColumnMapping;
import io.millrace.sink.encode.ImageEncoder;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** From a batch to RowBinary, in nanoseconds per row. */
@State(Scope.Thread)
@OperationsPerInvocation(Orders.ROWS)
public class Encode extends Timed {
  private final Rows rows;
  private final ImageEncoder encoder;
  private final ByteWriter out = new ByteWriter();

  public Encode() {
    try {
      rows = new Decode().parseAndBatch();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    TableLayout layout = rows.origin().layout();
    encoder =
        new ImageEncoder(
            layout,
            layout.columns().stream()
                .map(column -> new ColumnMapping(column, null, InvalidDates.FAIL))
                .toList(),
            layout.key(),
            replaced -> {});
  }

  @Benchmark
  public ByteWriter toRowBinary() {
    out.truncate(0);
    for (RowCursor row = rows.cursor(); row.next(); ) {
      encoder.writeRow(row.after(), out);
    }
    return out;
  }
}
