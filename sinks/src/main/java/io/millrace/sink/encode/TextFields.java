package io.millrace.sink.encode;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.model.ByteWriter;
import io.millrace.model.FieldType;
import io.millrace.model.Records;
import io.millrace.model.TargetType;
import io.millrace.sink.encode.FieldEncoder.Misfit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** Encoders into columns that take text. */
final class TextFields {
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private TextFields() {}

  static FieldEncoder of(FieldType field, TargetType type) {
    return switch (type.family()) {
      case FIXED_STRING -> fixed(field, type.length());
      case UUID -> (in, out) -> writeUuid(textOf(field, in), out);
      case ENUM -> label(field, type.labels(), type.bits() / Byte.SIZE);
      default ->
          isSlice(field)
              ? (in, out) -> RowBinary.writeString(in.data(), in.slice(), in.end(), out)
              : (in, out) -> out.write(RowBinary.string(textOf(field, in)));
    };
  }

  static String textOf(FieldType field, Records.Cursor in) {
    return switch (field) {
      case BOOLEAN -> Boolean.toString(in.whole() != 0);
      case FLOAT32 -> Float.toString((float) in.real());
      case FLOAT64 -> Double.toString(in.real());
      default ->
          field.isWhole() ? Long.toString(in.whole()) : new String(bytesOf(field, in), UTF_8);
    };
  }

  private static boolean isSlice(FieldType field) {
    return !field.isWhole() && !field.isFloat();
  }

  private static byte[] bytesOf(FieldType field, Records.Cursor in) {
    return isSlice(field)
        ? Arrays.copyOfRange(in.data(), in.slice(), in.end())
        : textOf(field, in).getBytes(UTF_8);
  }

  private static FieldEncoder fixed(FieldType field, int length) {
    return (in, out) -> {
      byte[] bytes = bytesOf(field, in);
      if (bytes.length > length) {
        throw new Misfit(bytes.length + " bytes");
      }
      out.write(Arrays.copyOf(bytes, length));
    };
  }

  private static FieldEncoder label(FieldType field, Map<String, Integer> labels, int width) {
    Map<String, Integer> numbers = new HashMap<>(labels);
    if (field.isInteger()) {
      labels.values().forEach(number -> numbers.put(number.toString(), number));
    }
    return (in, out) -> {
      String text = textOf(field, in);
      Integer number = numbers.get(text);
      if (number == null) {
        throw new Misfit("'" + text + "'");
      }
      out.writeLow(number, width);
    };
  }

  private static void writeUuid(String text, ByteWriter out) {
    if (!UUID_TEXT.matcher(text).matches()) {
      throw new Misfit("'" + text + "'");
    }
    UUID uuid = UUID.fromString(text);
    out.writeLong(uuid.getMostSignificantBits());
    out.writeLong(uuid.getLeastSignificantBits());
  }
}
