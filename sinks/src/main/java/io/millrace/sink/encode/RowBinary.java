package io.millrace.sink.encode;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.model.ByteWriter;
import io.millrace.sink.encode.ValueEncoder.Outcome;
import java.util.Collection;

/** The parts of the format RowBinaryWithNamesAndTypes that are not numbers. */
public final class RowBinary {
  private RowBinary() {}

  public static byte[] header(Collection<String> names, Collection<String> types) {
    ByteWriter out = new ByteWriter();
    writeLength(names.size(), out);
    names.forEach(name -> out.write(string(name)));
    types.forEach(type -> out.write(string(type)));
    return out.toArray();
  }

  public static byte[] string(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    ByteWriter out = new ByteWriter();
    writeString(bytes, 0, bytes.length, out);
    return out.toArray();
  }

  static Outcome writeString(byte[] data, int start, int end, ByteWriter out) {
    writeLength(end - start, out);
    out.write(data, start, end - start);
    return Outcome.EXACT;
  }

  private static void writeLength(int length, ByteWriter out) {
    int rest = length;
    for (; rest >= 0x80; rest >>>= 7) {
      out.writeByte(rest | 0x80);
    }
    out.writeByte(rest);
  }
}
