package io.millrace.sink.encode;

import io.millrace.model.ByteWriter;
import io.millrace.model.Records;

/** Converts one field of a record, which is not null, to RowBinary. */
interface FieldEncoder {
  /** A value that the column cannot hold. Its message is the value. */
  final class Misfit extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Misfit(Object value) {
      super(String.valueOf(value), null, false, false);
    }
  }

  /**
   * @throws Misfit where ClickHouse would wrap the value around, or cut it off
   */
  void write(Records.Cursor in, ByteWriter out);
}
