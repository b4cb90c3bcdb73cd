package io.millrace.model;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * An immutable batch of rows from one shard and table, held in one array.
 *
 * <p>Values are the same from copy and binlog. Numbers and times are MySQL's text, TIMESTAMP in
 * UTC. Text, ENUM and SET labels and JSON are UTF-8. BIT is big-endian bytes, and binary and
 * spatial values are the stored bytes.
 */
public final class Rows implements StreamEvent {
  private final Origin origin;
  private final int count;
  private final byte[] data;

  private final Map<Long, GtidSet> positions;

  Rows(Origin origin, int count, byte[] data, Map<Long, GtidSet> positions) {
    this.positions = positions;
    this.origin = origin;
    this.count = count;
    this.data = data;
  }

  @Override
  public Origin origin() {
    return origin;
  }

  public int count() {
    return count;
  }

  public int sizeInBytes() {
    return data.length;
  }

  public RowCursor cursor() {
    return new RowCursor(data, origin.layout().columns().size());
  }

  /**
   * The shard's position once a {@link RowCursor#transaction} is committed, or a copy's snapshot.
   * Only a source that is asked for them, or a table in {@link Mode#CONNECT}, has these.
   */
  public Map<Long, GtidSet> positions() {
    return positions;
  }

  byte[] data() {
    return data;
  }

  @Override
  public String toString() {
    return count + " rows of " + origin.table() + " from shard " + origin.shard();
  }

  /** Collects rows: each is one call of {@link #row}, then its before and its after image. */
  public static final class Builder {
    private final Origin origin;
    private final ByteWriter data;
    private final Map<Long, GtidSet> positions = new HashMap<>();
    private int count;

    public Builder(Origin origin) {
      this(origin, new ByteWriter());
    }

    /**
     * @param scratch is emptied, and free again once the batch is built. One that has grown saves
     *     growing another.
     */
    public Builder(Origin origin, ByteWriter scratch) {
      this.origin = origin;
      data = scratch;
      data.clear();
    }

    /** Starts a row; {@link RowCursor} explains the arguments. */
    public void row(Operation operation, long transaction, long ordinal, long commitSeconds) {
      data.writeByte(operation.code());
      data.writeLong(transaction);
      data.writeLong(ordinal);
      data.writeLong(commitSeconds);
      count++;
    }

    /** Notes a transaction's position, unless it has one. */
    public void position(long transaction, Supplier<GtidSet> position) {
      positions.computeIfAbsent(transaction, unseen -> position.get());
    }

    /** Adds an image: a length per column, -1 for NULL, and the values one after the other. */
    public void image(int[] lengths, ByteBuffer values) {
      long total = 0;
      for (int length : lengths) {
        data.writeInt(length);
        total += Math.max(length, 0);
      }
      if (lengths.length != origin.layout().columns().size() || total != values.remaining()) {
        throw new IllegalArgumentException("an image does not fit the layout of " + origin.table());
      }
      data.write(values);
    }

    public int sizeInBytes() {
      return data.size();
    }

    public Rows build() {
      return new Rows(origin, count, data.toArray(), Map.copyOf(positions));
    }
  }
}
