package io.millrace.sink.encode;

import io.millrace.model.ByteWriter;

/** Converts one value, which is not NULL, from the stream's form to RowBinary. */
interface ValueEncoder {
  /** Whether the value was written as it is. */
  enum Outcome {
    EXACT,
    /** The nearest value that the type can hold was written. */
    CLAMPED
  }

  /**
   * ClickHouse barely checks binary input, so this must.
   *
   * @throws NumberFormatException if the source's type cannot have this value
   */
  Outcome write(byte[] data, int start, int end, ByteWriter out);
}
