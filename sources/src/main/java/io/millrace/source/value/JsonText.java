package io.millrace.source.value;

import io.millrace.model.ByteWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Rewrites the JSON that Vitess makes from the binlog as MySQL prints it, so that a document is the
 * same from copy and binlog. MySQL orders an object's members by the length of their keys, then by
 * their bytes. Strings and numbers keep their spelling, which a JSON library would not do.
 */
final class JsonText {
  private static final Comparator<Member> MYSQL_ORDER =
      Comparator.comparingInt((Member member) -> member.key.length)
          .thenComparing(member -> member.key, Arrays::compareUnsigned);

  /** A key without its escapes, and where the member begins. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Member(byte[] key, int start) {}

  private final byte[] in;
  private final ByteWriter out = new ByteWriter();

  private JsonText(byte[] in) {
    this.in = in;
  }

  static byte[] asMySqlPrints(byte[] json) {
    if (json.length == 0 || json[0] == '"') {
      return json;
    }
    JsonText text = new JsonText(json);
    text.writeValue(0);
    return text.out.toArray();
  }

  /** Returns where the value ends. */
  private int writeValue(int start) {
    if (in[start] == '{') {
      return writeObject(start);
    }
    if (in[start] == '[') {
      return writeArray(start);
    }
    int end = endOfValue(start);
    int point = start + (in[start] == '-' ? 2 : 1);
    if (end - point == ".0123456789012345e15".length() && in[start] != '"' && endsWithE15(end)) {
      // MySQL writes a double of 16 whole digits plainly if it has a fraction; Vitess never does.
      out.write(in, start, point - start);
      out.write(in, point + 1, 15);
      out.writeByte('.');
      out.writeByte(in[point + 16]);
    } else {
      out.write(in, start, end - start);
    }
    return end;
  }

  private boolean endsWithE15(int end) {
    return in[end - 3] == 'e' && in[end - 2] == '1' && in[end - 1] == '5';
  }

  private int writeArray(int start) {
    out.writeByte('[');
    int at = skipSeparators(start + 1);
    for (boolean first = true; in[at] != ']'; first = false) {
      writeSeparator(first, ',');
      at = skipSeparators(writeValue(at));
    }
    out.writeByte(']');
    return at + 1;
  }

  private int writeObject(int start) {
    List<Member> members = new ArrayList<>();
    int at = skipSeparators(start + 1);
    while (in[at] != '}') {
      int endOfKey = endOfString(at);
      members.add(new Member(unescaped(at + 1, endOfKey - 1), at));
      at = skipSeparators(endOfValue(skipSeparators(endOfKey)));
    }
    members.sort(MYSQL_ORDER);
    out.writeByte('{');
    for (int index = 0; index < members.size(); index++) {
      writeSeparator(index == 0, ',');
      int endOfKey = writeValue(members.get(index).start);
      writeSeparator(false, ':');
      writeValue(skipSeparators(endOfKey));
    }
    out.writeByte('}');
    return at + 1;
  }

  private void writeSeparator(boolean first, char separator) {
    if (!first) {
      out.writeByte(separator);
      out.writeByte(' ');
    }
  }

  private int skipSeparators(int start) {
    int at = start;
    while (in[at] == ' ' || in[at] == ',' || in[at] == ':') {
      at++;
    }
    return at;
  }

  private int endOfValue(int start) {
    int at = start;
    for (int depth = 0; at < in.length; ) {
      byte next = in[at];
      if (next == '"') {
        at = endOfString(at);
      } else if (depth == 0 && (next == ',' || next == '}' || next == ']')) {
        break;
      } else {
        depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
        at++;
      }
      if (depth == 0 && (next == '"' || next == '}' || next == ']')) {
        break;
      }
    }
    return at;
  }

  private int endOfString(int start) {
    int at = start + 1;
    while (in[at] != '"') {
      at += in[at] == '\\' ? 2 : 1;
    }
    return at + 1;
  }

  /** Vitess escapes only quotes, backslashes and control characters. */
  private byte[] unescaped(int start, int end) {
    byte[] key = new byte[end - start];
    int length = 0;
    for (int at = start; at < end; at++) {
      int next = in[at];
      if (next == '\\' && in[++at] == 'u') {
        next = Character.digit(in[at + 3], 16) << 4 | Character.digit(in[at + 4], 16);
        at += 4;
      } else if (next == '\\') {
        int control = "bfnrt".indexOf(in[at]);
        next = control < 0 ? in[at] : "\b\f\n\r\t".charAt(control);
      }
      key[length++] = (byte) next;
    }
    return length == key.length ? key : Arrays.copyOf(key, length);
  }
}
