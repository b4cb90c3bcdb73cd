package io.millrace.sink.encode;

import static io.millrace.model.ValueText.LONG_DIGITS;
import static io.millrace.model.ValueText.digits;
import static io.millrace.model.ValueText.fraction;
import static io.millrace.model.ValueText.indexOf;
import static io.millrace.model.ValueText.power;
import static io.millrace.model.ValueText.require;
import static io.millrace.model.ValueText.text;

import io.millrace.model.ByteWriter;
import io.millrace.model.ValueText;
import io.millrace.sink.encode.ValueEncoder.Outcome;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Encoders for numbers, which arrive as decimal text. */
final class Numbers {

  private Numbers() {}

  static ValueEncoder integer(int width, boolean unsigned) {
    int unusedBits = Long.SIZE - width * Byte.SIZE;
    return (data, start, end, out) -> {
      boolean negative = end > start && data[start] == '-';
      long value;
      if (end - start <= LONG_DIGITS) {
        value = negative ? -digits(data, start + 1, end) : digits(data, start, end);
      } else {
        String text = text(data, start, end);
        value = unsigned ? Long.parseUnsignedLong(text) : Long.parseLong(text);
      }
      long kept = unsigned ? value << unusedBits >>> unusedBits : value << unusedBits >> unusedBits;
      require(kept == value && !(unsigned && negative));
      out.writeLow(value, width);
      return Outcome.EXACT;
    };
  }

  static int decimalWidth(int precision) {
    return precision <= 9 ? 4 : precision <= 18 ? 8 : precision <= 38 ? 16 : 32;
  }

  static ValueEncoder decimal(int precision, int scale) {
    int width = decimalWidth(precision);
    BigInteger limit = BigInteger.TEN.pow(precision);
    if (precision > LONG_DIGITS) {
      return (data, start, end, out) -> {
        BigDecimal value = new BigDecimal(text(data, start, end));
        require(value.scale() <= scale);
        BigInteger unscaled = value.setScale(scale).unscaledValue();
        require(unscaled.abs().compareTo(limit) < 0);
        for (int word = 0; word < width / Long.BYTES; word++) {
          out.writeLong(unscaled.shiftRight(word * Long.SIZE).longValue());
        }
        return Outcome.EXACT;
      };
    }
    long wholeLimit = power(precision - scale);
    long unit = power(scale);
    return (data, start, end, out) -> {
      boolean negative = end > start && data[start] == '-';
      int first = negative ? start + 1 : start;
      int point = indexOf(data, first, end, '.');
      // Older servers write ".50", and ZEROFILL pads.
      long whole = point == first && point < end ? 0 : digits(data, first, point);
      require(whole < wholeLimit);
      long unscaled = whole * unit + fraction(data, point, end, scale);
      out.writeLow(negative ? -unscaled : unscaled, width);
      return Outcome.EXACT;
    };
  }

  static Outcome float32(byte[] data, int start, int end, ByteWriter out) {
    float value = Float.parseFloat(text(data, start, end));
    require(Float.isFinite(value));
    out.writeInt(Float.floatToRawIntBits(value));
    return Outcome.EXACT;
  }

  static Outcome float64(byte[] data, int start, int end, ByteWriter out) {
    double value = ValueText.real(data, start, end);
    require(Double.isFinite(value));
    out.writeLong(Double.doubleToRawLongBits(value));
    return Outcome.EXACT;
  }

  static Outcome bits(byte[] data, int start, int end, ByteWriter out) {
    require(end - start <= Long.BYTES);
    long value = 0;
    for (int at = start; at < end; at++) {
      value = value << Byte.SIZE | (data[at] & 0xFF);
    }
    out.writeLong(value);
    return Outcome.EXACT;
  }
}
