package io.millrace.sink.writer;

import io.millrace.model.ByteWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * The bytes of one insert. They are kept in pieces, since one array would be copied at each growth.
 */
final class InsertBody {
  private static final int PIECE_BYTES = 128 << 10;

  /** A very large value is not worth holding twice. */
  private static final int MAX_PIECE_BYTES = 2 << 20;

  private final List<byte[]> pieces = new ArrayList<>();
  private final ByteWriter tail = new ByteWriter();
  private int bytesInPieces;

  InsertBody(byte[] header) {
    pieces.add(header);
  }

  /** Where the next rows go. What was written there before may have moved. */
  ByteWriter tail() {
    if (tail.size() >= PIECE_BYTES && tail.size() <= MAX_PIECE_BYTES) {
      pieces.add(tail.toArray());
      bytesInPieces += tail.size();
      tail.clear();
    }
    return tail;
  }

  /** Without the header. */
  int size() {
    return bytesInPieces + tail.size();
  }

  void writeTo(OutputStream out) throws IOException {
    for (byte[] piece : pieces) {
      out.write(piece);
    }
    tail.writeTo(out);
  }
}
