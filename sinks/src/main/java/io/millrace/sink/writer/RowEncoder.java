package io.millrace.sink.writer;

import io.millrace.model.ByteWriter;
import io.millrace.model.DeadLetter;
import io.millrace.model.Mode;
import io.millrace.model.Operation;
import io.millrace.model.Origin;
import io.millrace.model.PipelineStop;
import io.millrace.model.RowCursor;
import io.millrace.model.RowVersion;
import io.millrace.model.Rows;
import io.millrace.sink.encode.ColumnMapping;
import io.millrace.sink.encode.ImageEncoder;
import io.millrace.sink.encode.RowBinary;
import io.millrace.sink.target.TargetDesign;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns changes into a target's rows: versions, tombstones and the job's own columns. */
final class RowEncoder {
  private static final List<byte[]> OPERATION_NAMES =
      Arrays.stream(Operation.values())
          .map(operation -> RowBinary.string(operation.name().toLowerCase(Locale.ROOT)))
          .toList();

  private final ImageEncoder images;
  private final Mode mode;
  private final boolean keyless;
  private final boolean hasCommitTime;

  RowEncoder(TargetDesign design, Consumer<ColumnMapping> replaced) {
    images = new ImageEncoder(design.layout(), design.mappings(), design.place(), replaced);
    mode = design.mode();
    keyless = design.layout().key().isEmpty();
    hasCommitTime = design.commitTimeColumn() != null;
  }

  void encode(Rows rows, ByteWriter out) {
    encode(rows, out, null);
  }

  /**
   * @param rejected takes the rows that cannot be converted; null if they stop the job
   */
  void encode(Rows rows, ByteWriter out, @Nullable Consumer<DeadLetter> rejected) {
    Origin origin = rows.origin();
    byte[] shard = RowBinary.string(origin.shard());
    for (RowCursor row = rows.cursor(); row.next(); ) {
      int mark = out.size();
      try {
        if (mode == Mode.REPLICA) {
          writeToReplica(origin, row, out);
        } else {
          writeToLog(origin, shard, row, out);
        }
      } catch (PipelineStop misfit) {
        out.truncate(mark);
        if (rejected == null) {
          throw misfit;
        }
        rejected.accept(DeadLetter.of(rows, row, misfit.findings().get(0)));
        removeOldRow(origin, row, out);
      }
    }
  }

  /** A row that is missing is better than one that has outlived its values. */
  private void removeOldRow(Origin origin, RowCursor row, ByteWriter out) {
    int mark = out.size();
    try {
      if (mode == Mode.REPLICA && row.operation().hasBefore()) {
        writeTombstone(origin, row, out);
      }
    } catch (PipelineStop neverStored) {
      out.truncate(mark);
    }
  }

  private void writeTombstone(Origin origin, RowCursor row, ByteWriter out) {
    images.writeTombstone(row.before(), out);
    out.writeLong(RowVersion.lowOfTombstone(row.transaction(), row.ordinal()));
    out.writeLong(RowVersion.high(origin.generation(), origin.epoch(), row.transaction()));
    out.writeByte(1);
    writeCommitTime(row, out);
  }

  private void writeToReplica(Origin origin, RowCursor row, ByteWriter out) {
    Operation operation = row.operation();
    if (operation == Operation.DELETE
        || (operation == Operation.UPDATE && images.moves(row.before(), row.after()))) {
      writeTombstone(origin, row, out);
    }
    if (operation.hasAfter()) {
      images.writeRow(row.after(), out);
      writeVersion(origin, row, out);
      out.writeByte(0);
      writeCommitTime(row, out);
    }
  }

  @SuppressWarnings("EnumOrdinal") // The list is made from the same values.
  private void writeToLog(Origin origin, byte[] shard, RowCursor row, ByteWriter out) {
    Operation operation = row.operation();
    images.writeRow(operation.hasAfter() ? row.after() : row.before(), out);
    writeVersion(origin, row, out);
    out.write(OPERATION_NAMES.get(operation.ordinal()));
    out.write(shard);
    if (keyless) {
      out.writeLong(operation == Operation.COPY ? row.ordinal() : 0);
    }
    writeCommitTime(row, out);
  }

  private static void writeVersion(Origin origin, RowCursor row, ByteWriter out) {
    if (row.operation() == Operation.COPY) {
      out.writeLong(RowVersion.lowOfRow(0, 0));
      out.writeLong(RowVersion.high(origin.generation(), 0, 0));
    } else {
      out.writeLong(RowVersion.lowOfRow(row.transaction(), row.ordinal()));
      out.writeLong(RowVersion.high(origin.generation(), origin.epoch(), row.transaction()));
    }
  }

  private void writeCommitTime(RowCursor row, ByteWriter out) {
    if (hasCommitTime) {
      out.writeInt((int) row.commitSeconds());
    }
  }
}
