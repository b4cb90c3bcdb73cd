package io.millrace.sink.encode;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.model.ByteWriter;
import io.millrace.model.FieldType;
import io.millrace.model.Records;
import io.millrace.model.TargetType;
import io.millrace.model.ValueText;
import io.millrace.sink.encode.FieldEncoder.Misfit;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.function.BiConsumer;

/** Encoders into numeric columns. Digits after the point may be lost, as on Connect; no others. */
final class NumberFields {
  /** More than any column holds, and few enough that no exponent can keep a thread busy. */
  private static final int MAX_DIGITS = 400;

  private NumberFields() {}

  static FieldEncoder of(FieldType field, TargetType type) {
    return switch (type.family()) {
      case BOOL ->
          (in, out) ->
              out.writeByte(
                  field.isWhole() ? Long.signum(in.whole()) & 1 : number(field, in).signum() & 1);
      case FLOAT -> real(field, type.bits());
      case DECIMAL -> decimal(field, type.precision(), type.scale());
      default -> integer(field, type.bits(), type.unsigned());
    };
  }

  private static FieldEncoder integer(FieldType field, int bits, boolean unsigned) {
    int width = bits / Byte.SIZE;
    if (field.isWhole() && bits <= Long.SIZE) {
      long most = bits == Long.SIZE ? Long.MAX_VALUE : (1L << (unsigned ? bits : bits - 1)) - 1;
      long least = unsigned ? 0 : -most - 1;
      return (in, out) -> out.writeLow(within(in.whole(), least, most), width);
    }
    FieldEncoder general =
        (in, out) -> {
          BigDecimal number = number(field, in);
          writeInteger(number, bits, unsigned, out);
        };
    return field == FieldType.STRING && bits <= Long.SIZE
        ? fromText(
            Numbers.integer(width, unsigned),
            (number, out) -> writeInteger(number, bits, unsigned, out))
        : general;
  }

  private static void writeInteger(BigDecimal number, int bits, boolean unsigned, ByteWriter out) {
    BigInteger value = number.toBigInteger();
    if (value.bitLength() > (unsigned ? bits : bits - 1) || (unsigned && value.signum() < 0)) {
      throw new Misfit(number);
    }
    writeWords(value, bits / Byte.SIZE, out);
  }

  private static FieldEncoder decimal(FieldType field, int precision, int scale) {
    BigInteger limit = BigInteger.TEN.pow(precision);
    BiConsumer<BigDecimal, ByteWriter> general =
        (number, out) -> {
          BigInteger unscaled = number.setScale(scale, RoundingMode.DOWN).unscaledValue();
          if (unscaled.abs().compareTo(limit) >= 0) {
            throw new Misfit(number);
          }
          writeWords(unscaled, Numbers.decimalWidth(precision), out);
        };
    return field == FieldType.STRING && precision <= ValueText.LONG_DIGITS
        ? fromText(Numbers.decimal(precision, scale), general)
        : (in, out) -> general.accept(number(field, in), out);
  }

  private static FieldEncoder real(FieldType field, int bits) {
    return (in, out) -> {
      double value = field.isFloat() ? in.real() : number(field, in).doubleValue();
      if (bits == Long.SIZE) {
        out.writeLong(Double.doubleToRawLongBits(value));
      } else if (Double.isFinite(value) && Float.isInfinite((float) value)) {
        throw new Misfit(value);
      } else {
        out.writeInt(Float.floatToRawIntBits((float) value));
      }
    };
  }

  /** MySQL's own text takes the quick way. */
  private static FieldEncoder fromText(
      ValueEncoder quick, BiConsumer<BigDecimal, ByteWriter> general) {
    return (in, out) -> {
      int start = in.slice();
      try {
        quick.write(in.data(), start, in.end(), out);
      } catch (NumberFormatException unusual) {
        general.accept(parse(new String(in.data(), start, in.end() - start, UTF_8)), out);
      }
    };
  }

  static long within(long value, long least, long most) {
    if (value < least || value > most) {
      throw new Misfit(value);
    }
    return value;
  }

  private static BigDecimal number(FieldType field, Records.Cursor in) {
    return field.isWhole() ? BigDecimal.valueOf(in.whole()) : parse(TextFields.textOf(field, in));
  }

  private static BigDecimal parse(String text) {
    if (text.equals("true") || text.equals("false")) {
      return text.equals("true") ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    try {
      ValueText.require(text.length() <= MAX_DIGITS);
      BigDecimal number = new BigDecimal(text);
      ValueText.require(Math.abs((long) number.scale()) <= MAX_DIGITS);
      return number;
    } catch (NumberFormatException notANumber) {
      throw new Misfit("'" + text + "'");
    }
  }

  private static void writeWords(BigInteger value, int width, ByteWriter out) {
    for (int written = 0; written < width; written += Long.BYTES) {
      out.writeLow(value.shiftRight(written * Byte.SIZE).longValue(), Math.min(width, Long.BYTES));
    }
  }
}
