package io.millrace.job.config;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Reads text as editors save it. Errors give the line but never quote it: it may hold a secret. */
public final class TextFile {
  private static final Pattern QUOTED_OR_SPACING =
      Pattern.compile(
          "(?m)(?<=[ \u00A0\\[{,])(?:'[^'\r\n]*+'|\"[^\"\r\n]*+\")|(?<=^|[:,-])([ \u00A0]++)");

  private TextFile() {}

  /**
   * @param what "a pipeline file", for the error about its size
   */
  static String readStrictly(Path file, int maxBytes, String what) {
    byte[] bytes = bytesOf(file, maxBytes, what);
    CharBuffer text = CharBuffer.allocate(bytes.length);
    boolean failed =
        charsetOf(bytes).newDecoder().decode(ByteBuffer.wrap(bytes), text, true).isError();
    String decoded = text.flip().toString();
    if (failed) {
      throw new InvalidPipeline(
          "%s:%s: this line is not UTF-8. Save the file as UTF-8."
              .formatted(file, (decoded + ".").lines().count()));
    }
    // Text pasted from a web page is often laid out with no-break spaces.
    return QUOTED_OR_SPACING
        .matcher(decoded.replaceFirst("^\uFEFF", ""))
        .replaceAll(found -> found.group(1) == null ? "$0" : " ".repeat(found.group(1).length()))
        .replaceAll("(?m)(?<![ \t\u00A0])[ \t\u00A0]++$", "");
  }

  /**
   * For other programs' files, which may be in Windows's Latin-1. Every line ends in a plain
   * newline.
   */
  public static String read(Path file, int maxBytes, String what) {
    return decode(bytesOf(file, maxBytes, what));
  }

  public static String decode(byte[] bytes) {
    String text;
    try {
      text = charsetOf(bytes).newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException notUnicode) {
      text = new String(bytes, Charset.forName("windows-1252"));
    }
    return text.replace("\uFEFF", "")
        .replace("\u001A", "")
        .replace("\r\n", "\n")
        .replace('\r', '\n')
        .replace('\u00A0', ' ');
  }

  private static byte[] bytesOf(Path file, int maxBytes, String what) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(maxBytes + 1);
      if (bytes.length > maxBytes) {
        throw new InvalidPipeline(
            file + ": " + what + " may have at most " + (maxBytes >> 20) + " MiB.");
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw new InvalidPipeline(file + ": there is no such file.");
    } catch (AccessDeniedException e) {
      throw new InvalidPipeline(file + ": this user may not read it.");
    } catch (IOException e) {
      throw new InvalidPipeline(file + ": it cannot be read: " + e.getMessage() + ".");
    }
  }

  /** Without a byte-order mark, UTF-16 shows in the zero byte of its first character. */
  private static Charset charsetOf(byte[] bytes) {
    if (bytes.length < 2) {
      return UTF_8;
    }
    int mark = (bytes[0] & 0xFF) << 8 | (bytes[1] & 0xFF);
    if (mark == 0xFEFF || bytes[0] == 0) {
      return UTF_16BE;
    }
    return mark == 0xFFFE || bytes[1] == 0 ? UTF_16LE : UTF_8;
  }
}
