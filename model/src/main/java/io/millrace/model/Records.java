package io.millrace.model;

import java.util.Map;

/**
 * An immutable batch of rows that have been through a transform chain, on their way to one of the
 * user's tables. Each is the number of its shape, its transaction, and then the values that the
 * shape lists.
 */
public final class Records implements StreamEvent {
  private static final int NULL = 0;
  private static final int PRESENT = 1;

  private final Origin origin;
  private final Delivery delivery;
  private final int count;
  private final byte[] data;

  private final Map<Long, GtidSet> positions;

  Records(Origin origin, Delivery delivery, int count, byte[] data, Map<Long, GtidSet> positions) {
    this.positions = positions;
    this.origin = origin;
    this.delivery = delivery;
    this.count = count;
    this.data = data;
  }

  @Override
  public Origin origin() {
    return origin;
  }

  public Delivery delivery() {
    return delivery;
  }

  public int count() {
    return count;
  }

  /** As {@link Rows#positions}; empty unless the pipeline keeps dead letters. */
  public Map<Long, GtidSet> positions() {
    return positions;
  }

  public Cursor cursor() {
    return new Cursor(data);
  }

  byte[] data() {
    return data;
  }

  /** Reads the values once, in order. Ask {@link #nextIsNull} before each. */
  public static final class Cursor {
    private final byte[] data;
    private int record;
    private int at;

    private Cursor(byte[] data) {
      this.data = data;
    }

    /** Starts the next record, and returns its index in {@link Delivery#shapes}. */
    public int nextShape() {
      record = at;
      rewind();
      return data[record] & 0xFF;
    }

    /** Goes back to the record's first value. */
    public void rewind() {
      at = record + 1 + Long.BYTES;
    }

    public long transaction() {
      return (long) ByteWriter.LONG.get(data, record + 1);
    }

    public boolean nextIsNull() {
      return data[at++] == NULL;
    }

    public long whole() {
      at += Long.BYTES;
      return (long) ByteWriter.LONG.get(data, at - Long.BYTES);
    }

    public double real() {
      return Double.longBitsToDouble(whole());
    }

    /**
     * Moves past text or bytes, and returns their start in {@link #data}; they end at {@link #end}.
     */
    public int slice() {
      int start = at + Integer.BYTES;
      at = start + (int) ByteWriter.INT.get(data, at);
      return start;
    }

    public int end() {
      return at;
    }

    /** The batch's own array, which must not be changed. */
    public byte[] data() {
      return data;
    }
  }

  /** Collects records: each is one call of {@link #begin}, then one call per value. */
  public static final class Builder {
    private final ByteWriter data;
    private int record;
    private int count;

    public Builder() {
      this(0);
    }

    public Builder(int expectedBytes) {
      data = new ByteWriter(expectedBytes);
    }

    public void begin(int shape, long transaction) {
      record = data.size();
      data.writeByte(shape);
      data.writeLong(transaction);
      count++;
    }

    /** Takes back the record that was begun last. */
    public void cancel() {
      data.truncate(record);
      count--;
    }

    public void addNull() {
      data.writeByte(NULL);
    }

    public void addWhole(long value) {
      data.writeByte(PRESENT);
      data.writeLong(value);
    }

    public void addReal(double value) {
      addWhole(Double.doubleToRawLongBits(value));
    }

    public void addSlice(byte[] source, int start, int end) {
      data.writeByte(PRESENT);
      data.writeInt(end - start);
      data.write(source, start, end - start);
    }

    public int count() {
      return count;
    }

    public Records build(Origin origin, Delivery delivery, Map<Long, GtidSet> positions) {
      return new Records(origin, delivery, count, data.toArray(), positions);
    }
  }
}
