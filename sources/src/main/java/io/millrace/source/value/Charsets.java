package io.millrace.source.value;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.source.vtgate.ResultRow;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns text in a MySQL character set into UTF-8. For any thread. */
public final class Charsets {
  private final Function<String, ResultRow> mysql;
  private final Map<String, LegacyCharset> legacy = new ConcurrentHashMap<>();

  /**
   * @param mysql runs a query that yields one row
   */
  public Charsets(Function<String, ResultRow> mysql) {
    this.mysql = mysql;
  }

  /** Empty if the bytes need no change. */
  Optional<UnaryOperator<byte[]>> toUtf8(@Nullable String charset) {
    return switch (charset == null ? "binary" : charset) {
      case "utf8mb4", "utf8mb3", "utf8", "binary" -> Optional.empty();
      case "utf16", "ucs2" -> unicode(UTF_16BE);
      case "utf16le" -> unicode(UTF_16LE);
      case "utf32" -> Optional.of(Charsets::fromUtf32);
      default ->
          Optional.of(
              legacy.computeIfAbsent(charset, name -> new LegacyCharset(name, mysql))::toUtf8);
    };
  }

  private static Optional<UnaryOperator<byte[]>> unicode(Charset charset) {
    return Optional.of(text -> new String(text, charset).getBytes(UTF_8));
  }

  /** Java's own UTF-32 decoders drop a leading U+FEFF. */
  private static byte[] fromUtf32(byte[] text) {
    int[] codePoints = new int[text.length / Integer.BYTES];
    ByteBuffer.wrap(text).asIntBuffer().get(codePoints);
    return new String(codePoints, 0, codePoints.length).getBytes(UTF_8);
  }
}
