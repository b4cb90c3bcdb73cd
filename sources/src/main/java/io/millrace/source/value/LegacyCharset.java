package io.millrace.source.value;

import static java.util.stream.Collectors.joining;

import io.millrace.model.ByteWriter;
import io.millrace.source.vtgate.ResultRow;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;

/**
 * A character set other than Unicode's own encodings. Java's tables differ from MySQL's, for latin1
 * too, so MySQL is asked once about each character that occurs.
 */
final class LegacyCharset {
  private static final int CHARACTERS_PER_QUERY = 500;

  private final String name;
  private final Function<String, ResultRow> mysql;
  private final boolean keepsAscii;

  /** The length of a character, from its first two bytes. */
  private final IntBinaryOperator width;

  private final Map<Integer, byte[]> known = new ConcurrentHashMap<>();

  LegacyCharset(String name, Function<String, ResultRow> mysql) {
    if (!name.matches("[a-z0-9]+")) {
      throw new IllegalArgumentException("'" + name + "' is no character set");
    }
    this.name = name;
    this.mysql = mysql;
    keepsAscii = !name.equals("swe7");
    width =
        switch (name) {
          case "big5", "euckr", "gb2312", "gbk" -> (first, second) -> first < 0x80 ? 1 : 2;
          case "sjis", "cp932" ->
              (first, second) -> first < 0x81 || (first >= 0xA0 && first < 0xE0) ? 1 : 2;
          case "ujis", "eucjpms" -> (first, second) -> first < 0x80 ? 1 : first == 0x8F ? 3 : 2;
          case "gb18030" -> (first, second) -> first < 0x80 ? 1 : second <= '9' ? 4 : 2;
          default -> (first, second) -> 1;
        };
  }

  byte[] toUtf8(byte[] text) {
    if (keepsAscii && isAscii(text)) {
      return text;
    }
    Set<Integer> unknown = new LinkedHashSet<>();
    ByteWriter utf8 = new ByteWriter();
    for (int at = 0; at < text.length; ) {
      if (keepsAscii && text[at] >= 0) {
        utf8.writeByte(text[at++]);
        continue;
      }
      int second = at + 1 < text.length ? text[at + 1] & 0xFF : 0;
      int end = Math.min(at + width.applyAsInt(text[at] & 0xFF, second), text.length);
      int code = 0;
      while (at < end) {
        code = code << 8 | (text[at++] & 0xFF);
      }
      byte[] character = known.get(code);
      if (character == null) {
        unknown.add(code);
      } else {
        utf8.write(character);
      }
    }
    if (unknown.isEmpty()) {
      return utf8.toArray();
    }
    learn(List.copyOf(unknown));
    return toUtf8(text);
  }

  private void learn(List<Integer> codes) {
    for (int first = 0; first < codes.size(); first += CHARACTERS_PER_QUERY) {
      List<Integer> some =
          codes.subList(first, Math.min(first + CHARACTERS_PER_QUERY, codes.size()));
      ResultRow answer =
          mysql.apply(some.stream().map(this::conversion).collect(joining(", ", "select ", "")));
      for (int index = 0; index < some.size(); index++) {
        known.put(some.get(index), HexFormat.of().parseHex(answer.text(index)));
      }
    }
  }

  private String conversion(int code) {
    return "hex(convert(_%s x'%02x' using utf8mb4))".formatted(name, code);
  }

  private static boolean isAscii(byte[] text) {
    for (byte next : text) {
      if (next < 0) {
        return false;
      }
    }
    return true;
  }
}
