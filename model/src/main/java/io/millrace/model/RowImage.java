package io.millrace.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A row's values before or after a change, as slices of its batch. */
public final class RowImage {
  private final byte[] data;
  private final int[] starts;
  private final int[] lengths;

  RowImage(byte[] data, int columns) {
    this.data = data;
    starts = new int[columns];
    lengths = new int[columns];
  }

  /** Points at the image that starts at an offset, and returns its end. */
  int moveTo(int offset) {
    int value = offset + lengths.length * Integer.BYTES;
    for (int column = 0; column < lengths.length; column++) {
      int length = (int) ByteWriter.INT.get(data, offset + column * Integer.BYTES);
      starts[column] = value;
      lengths[column] = length;
      value += Math.max(length, 0);
    }
    return value;
  }

  /** The batch's own array, which must not be changed. */
  public byte[] data() {
    return data;
  }

  public boolean isNull(int column) {
    return lengths[column] < 0;
  }

  public int start(int column) {
    return starts[column];
  }

  public int end(int column) {
    return starts[column] + Math.max(lengths[column], 0);
  }

  public @Nullable String text(int column) {
    return isNull(column) ? null : new String(data, starts[column], lengths[column], UTF_8);
  }

  public boolean sameValue(int column, RowImage other) {
    return lengths[column] == other.lengths[column]
        && Arrays.equals(
            data, start(column), end(column), other.data, other.start(column), other.end(column));
  }
}
