package io.millrace.sink.encode;

import static io.millrace.sink.encode.Numbers.digits;
import static io.millrace.sink.encode.Numbers.fraction;
import static io.millrace.sink.encode.Numbers.require;

import io.millrace.model.ByteWriter;
import io.millrace.sink.encode.ValueEncoder.Outcome;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/** Encoders for dates and times. They keep the digits as they are, so no time zone is involved. */
final class Times {
  static final LocalDate FIRST_DATE32 = LocalDate.of(1900, 1, 1);
  static final LocalDate LAST_DATE32 = LocalDate.of(2299, 12, 31);
  static final LocalDate FIRST_DATETIME = LocalDate.of(1, 1, 1);
  static final LocalDate FIRST_TIMESTAMP = LocalDate.EPOCH;

  private static final int DATE_LENGTH = "2000-01-01".length();
  private static final int CLOCK_LENGTH = "00:00:00".length();
  private static final int MINUTES_LENGTH = ":00:00".length();
  private static final int SECONDS_PER_DAY = 86_400;
  private static final int MICROSECOND_DIGITS = 6;
  private static final int LAST_HOUR_OF_DAY = 23;
  private static final int LAST_HOUR_OF_TIME = 838;

  private Times() {}

  static ValueEncoder date32() {
    long first = FIRST_DATE32.toEpochDay();
    long last = LAST_DATE32.toEpochDay();
    return (data, start, end, out) -> {
      require(end - start == DATE_LENGTH);
      long marked = day(data, start);
      long day = Math.max(first, Math.min(marked >> 1, last));
      out.writeInt((int) day);
      return marked == day << 1 ? Outcome.EXACT : Outcome.CLAMPED;
    };
  }

  /** Takes a DATE too, as its midnight. */
  static ValueEncoder dateTime64(int fractionDigits, LocalDate firstDay) {
    long first = firstDay.toEpochDay();
    long ticksPerSecond = Numbers.power(fractionDigits);
    return (data, start, end, out) -> {
      require(end - start == DATE_LENGTH || end - start > DATE_LENGTH + CLOCK_LENGTH);
      long marked = day(data, start);
      long day = marked >> 1;
      long ticks = Math.max(first, day) * SECONDS_PER_DAY * ticksPerSecond;
      if (day >= first && end - start > DATE_LENGTH) {
        int clock = start + DATE_LENGTH + 1;
        ticks +=
            seconds(data, clock, clock + 2, LAST_HOUR_OF_DAY) * ticksPerSecond
                + fraction(data, clock + CLOCK_LENGTH, end, fractionDigits);
      }
      out.writeLong(ticks);
      return marked == day << 1 && day >= first ? Outcome.EXACT : Outcome.CLAMPED;
    };
  }

  /** A TIME is a signed span of up to 838 hours, stored as microseconds. */
  static Outcome time(byte[] data, int start, int end, ByteWriter out) {
    boolean negative = end > start && data[start] == '-';
    int colon = Numbers.indexOf(data, start, end, ':');
    require(end - colon >= MINUTES_LENGTH);
    long micros =
        seconds(data, negative ? start + 1 : start, colon, LAST_HOUR_OF_TIME) * 1_000_000
            + fraction(data, colon + MINUTES_LENGTH, end, MICROSECOND_DIGITS);
    out.writeLong(negative ? -micros : micros);
    return Outcome.EXACT;
  }

  private static long seconds(byte[] data, int start, int colon, int lastHour) {
    long hours = digits(data, start, colon);
    long minutes = digits(data, colon + 1, colon + 3);
    long seconds = digits(data, colon + 4, colon + 6);
    require(data[colon] == ':' && data[colon + 3] == ':');
    require(hours <= lastHour && minutes < 60 && seconds < 60);
    return hours * 3600 + minutes * 60 + seconds;
  }

  /** Twice the days since 1970, plus one if there is no such date and the nearest was taken. */
  private static long day(byte[] data, int start) {
    int year = (int) digits(data, start, start + 4);
    int month = (int) digits(data, start + 5, start + 7);
    int day = (int) digits(data, start + 8, start + 10);
    require(data[start + 4] == '-' && data[start + 7] == '-' && month <= 12 && day <= 31);
    int realMonth = Math.max(month, 1);
    int realDay = Math.max(1, Math.min(day, Month.of(realMonth).length(Year.isLeap(year))));
    boolean exists = month == realMonth && day == realDay;
    return LocalDate.of(year, realMonth, realDay).toEpochDay() << 1 | (exists ? 0 : 1);
  }
}
