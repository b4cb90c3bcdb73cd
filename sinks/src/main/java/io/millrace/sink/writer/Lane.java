package io.millrace.sink.writer;

import io.millrace.model.DeadLetter;
import io.millrace.model.Finding;
import io.millrace.model.PipelineStop;
import io.millrace.model.Rows;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.encode.ColumnMapping;
import io.millrace.sink.encode.RowBinary;
import io.millrace.sink.target.TargetDesign;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The buffered rows of one layout. A target has several while its shards differ. */
public final class Lane {
  private final TargetDesign design;
  private final RowEncoder encoder;
  private final List<String> columns;
  private final byte[] header;
  private InsertBody buffer;

  /**
   * @param design with the names and types that the table really has
   */
  public Lane(TargetDesign design, Consumer<ColumnMapping> replaced) {
    this.design = design;
    encoder = new RowEncoder(design, replaced);
    columns = List.copyOf(design.columns().keySet());
    header = RowBinary.header(columns, design.columns().values());
    buffer = new InsertBody(header);
  }

  public void add(Rows rows, @Nullable Consumer<DeadLetter> rejected) {
    encoder.encode(rows, buffer.tail(), rejected);
  }

  public int bufferedBytes() {
    return buffer.size();
  }

  /** Empties the buffer into an insert that any thread can run, and run again. */
  public Runnable takeInsert(ClickHouse clickHouse) {
    InsertBody body = buffer;
    buffer = new InsertBody(header);
    return () -> {
      try {
        clickHouse.insert(design.quotedName(), columns, body::writeTo);
      } catch (PipelineStop refusal) {
        Finding why = refusal.findings().get(0);
        throw new PipelineStop(
            why.rule(),
            design.layout().table(),
            "Cannot write to " + design.database() + "." + design.name() + ". " + why.cause(),
            why.fix());
      }
    };
  }
}
