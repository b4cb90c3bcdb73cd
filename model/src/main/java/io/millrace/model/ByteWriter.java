package io.millrace.model;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing little-endian buffer, for one thread at a time. */
public final class ByteWriter {
  static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final int FIRST_BYTES = 256;
  private static final int MAX_KEPT_BYTES = 2 << 20;

  private byte[] bytes;
  private int size;

  public ByteWriter() {
    this(FIRST_BYTES);
  }

  public ByteWriter(int expectedBytes) {
    bytes = new byte[expectedBytes];
  }

  public int size() {
    return size;
  }

  public void writeByte(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
  }

  public void writeInt(int value) {
    reserve(Integer.BYTES);
    INT.set(bytes, size, value);
    size += Integer.BYTES;
  }

  public void writeLong(long value) {
    writeLow(value, Long.BYTES);
  }

  /** Writes the {@code width} lowest bytes of a value. */
  public void writeLow(long value, int width) {
    reserve(Long.BYTES);
    LONG.set(bytes, size, value);
    size += width;
  }

  public void write(byte[] source, int start, int length) {
    reserve(length);
    System.arraycopy(source, start, bytes, size, length);
    size += length;
  }

  public void write(byte[] source) {
    write(source, 0, source.length);
  }

  public void write(ByteBuffer source) {
    int length = source.remaining();
    reserve(length);
    source.get(bytes, size, length);
    size += length;
  }

  /** Forgets what was written after the first {@code kept} bytes. */
  public void truncate(int kept) {
    size = Math.min(size, kept);
  }

  /** Forgets everything. It keeps its room, unless a very large value has made that. */
  public void clear() {
    size = 0;
    if (bytes.length > MAX_KEPT_BYTES) {
      bytes = new byte[FIRST_BYTES];
    }
  }

  public void writeTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      grow(more);
    }
  }

  /** Apart, so that the check above is small enough to be inlined. */
  private void grow(int more) {
    // The slack spares a second copy when small values follow a very large one.
    bytes = Arrays.copyOf(bytes, Math.max(size + more + (more >> 4), size + (size >> 1) + 1024));
  }
}
