package io.millrace.sink.encode;

import io.millrace.model.FieldType;
import io.millrace.model.TargetType;
import io.millrace.model.ValueText;
import io.millrace.sink.encode.FieldEncoder.Misfit;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Encoders into date and time columns. As on Connect, a plain number is taken for the column's own
 * ticks, and only a logical type or text is converted.
 */
final class TimeFields {
  private static final int NANO_DIGITS = 9;
  private static final long LAST_DATETIME = 0xFFFF_FFFFL;
  private static final long LAST_DATE = 0xFFFF;

  /** In seconds. ClickHouse stores a later DateTime64, and shows another time for it. */
  private static final long YEAR_10000 =
      LocalDate.of(10_000, 1, 1).toEpochDay() * ValueText.SECONDS_PER_DAY;

  private static final DateTimeFormatter ISO_OR_MYSQL =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendPattern("[[' ']['T']HH:mm[:ss]")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, NANO_DIGITS, true)
          .appendPattern("[XXX][XX]]")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private TimeFields() {}

  static int widthOf(TargetType type) {
    if (type.family() == TargetType.Family.DATE) {
      return type.bits() == Integer.SIZE ? Integer.BYTES : Short.BYTES;
    }
    return type.bits() == Long.SIZE ? Long.BYTES : Integer.BYTES;
  }

  /**
   * @param zone of text that names none
   */
  static FieldEncoder of(FieldType field, TargetType type, @Nullable String format, ZoneId zone) {
    int width = widthOf(type);
    boolean days = type.family() == TargetType.Family.DATE;

    long least = leastOf(type);
    long most = mostOf(type);
    if (field.isInteger()) {
      return (in, out) -> out.writeLow(NumberFields.within(in.whole(), least, most), width);
    }
    DateTimeFormatter pattern =
        format == null ? ISO_OR_MYSQL : DateTimeFormatter.ofPattern(format, Locale.ENGLISH);
    int scale = type.scale();
    return (in, out) -> {
      Instant instant =
          switch (field) {
            case DATE -> Instant.ofEpochSecond(in.whole() * ValueText.SECONDS_PER_DAY);
            case TIME, TIMESTAMP -> Instant.ofEpochMilli(in.whole());
            default -> parse(TextFields.textOf(field, in), pattern, days ? ZoneOffset.UTC : zone);
          };
      long ticks =
          days
              ? Math.floorDiv(instant.getEpochSecond(), ValueText.SECONDS_PER_DAY)
              : ticksOf(instant, scale);
      if (ticks < least || ticks > most) {
        throw new Misfit(instant);
      }
      out.writeLow(ticks, width);
    };
  }

  private static long leastOf(TargetType type) {
    if (type.family() == TargetType.Family.DATE) {
      return type.bits() == Integer.SIZE ? Times.FIRST_DATE32.toEpochDay() : 0;
    }
    long seconds = Times.FIRST_DATETIME.toEpochDay() * ValueText.SECONDS_PER_DAY;
    long perSecond = ValueText.power(type.scale());
    return type.bits() != Long.SIZE
        ? 0
        : seconds < Long.MIN_VALUE / perSecond ? Long.MIN_VALUE : seconds * perSecond;
  }

  private static long mostOf(TargetType type) {
    if (type.family() == TargetType.Family.DATE) {
      return type.bits() == Integer.SIZE ? Times.LAST_DATE32.toEpochDay() : LAST_DATE;
    }
    long perSecond = ValueText.power(type.scale());
    return type.bits() != Long.SIZE
        ? LAST_DATETIME
        : YEAR_10000 > Long.MAX_VALUE / perSecond ? Long.MAX_VALUE : YEAR_10000 * perSecond - 1;
  }

  private static long ticksOf(Instant instant, int scale) {
    try {
      return Math.addExact(
          Math.multiplyExact(instant.getEpochSecond(), ValueText.power(scale)),
          instant.getNano() / ValueText.power(NANO_DIGITS - scale));
    } catch (ArithmeticException tooFar) {
      throw new Misfit(instant);
    }
  }

  private static Instant parse(String text, DateTimeFormatter pattern, ZoneId zone) {
    if (text.startsWith("0000-00-00")) {
      return Instant.EPOCH; // As Debezium and ClickHouse both take it.
    }
    try {
      TemporalAccessor time = pattern.parse(text);
      LocalTime clock =
          time.isSupported(ChronoField.NANO_OF_DAY) ? LocalTime.from(time) : LocalTime.MIDNIGHT;
      return LocalDate.from(time)
          .atTime(clock)
          .atZone(time.isSupported(ChronoField.OFFSET_SECONDS) ? ZoneOffset.from(time) : zone)
          .toInstant();
    } catch (DateTimeException unreadable) {
      throw new Misfit("'" + text + "'");
    }
  }
}
