package io.millrace.model;

/** Walks a batch without copying it. What it returns is valid until the next {@link #next}. */
public final class RowCursor {
  private static final int HEADER_BYTES = 1 + 3 * Long.BYTES;

  private final byte[] data;
  private final RowImage before;
  private final RowImage after;
  private Operation operation = Operation.COPY;
  private int row;
  private int end;

  RowCursor(byte[] data, int columns) {
    this.data = data;
    before = new RowImage(data, columns);
    after = new RowImage(data, columns);
  }

  public boolean next() {
    if (end == data.length) {
      return false;
    }
    row = end;
    operation = Operation.of(data[row]);
    end += HEADER_BYTES;
    if (operation.hasBefore()) {
      end = before.moveTo(end);
    }
    if (operation.hasAfter()) {
      end = after.moveTo(end);
    }
    return true;
  }

  public Operation operation() {
    return operation;
  }

  /** How many transactions the shard had committed with this one; 0 in a copy. */
  public long transaction() {
    return (long) ByteWriter.LONG.get(data, row + 1);
  }

  /** The row's number, from 0, within its table and its transaction or copy. */
  public long ordinal() {
    return (long) ByteWriter.LONG.get(data, row + 1 + Long.BYTES);
  }

  /** Seconds since 1970 of the commit; in a copy, of the moment at which its generation began. */
  public long commitSeconds() {
    return (long) ByteWriter.LONG.get(data, row + 1 + 2 * Long.BYTES);
  }

  public RowImage before() {
    return checked(before, operation.hasBefore());
  }

  public RowImage after() {
    return checked(after, operation.hasAfter());
  }

  private RowImage checked(RowImage image, boolean present) {
    if (!present) {
      throw new IllegalStateException(operation + " has no such image");
    }
    return image;
  }
}
