package io.millrace.model;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.io.NumberInput;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/**
 * Reads MySQL's text of numbers and times where it lies. Each method throws {@link
 * NumberFormatException} for text that MySQL would not write.
 */
public final class ValueText {
  public static final int LONG_DIGITS = 18;
  public static final int DATE_LENGTH = "2000-01-01".length();
  public static final int SECONDS_PER_DAY = 86_400;
  private static final int CLOCK_LENGTH = "00:00:00".length();
  private static final int MINUTES_LENGTH = ":00:00".length();
  private static final int MICROSECOND_DIGITS = 6;
  private static final int LAST_HOUR_OF_DAY = 23;
  private static final int LAST_HOUR_OF_TIME = 838;

  private ValueText() {}

  /** One to eighteen digits. */
  public static long digits(byte[] data, int start, int end) {
    require(end > start && end - start <= LONG_DIGITS);
    long value = 0;
    for (int at = start; at < end; at++) {
      int digit = data[at] - '0';
      require(digit >= 0 && digit <= 9);
      value = value * 10 + digit;
    }
    return value;
  }

  /** A signed integer of up to 64 bits. */
  public static long integer(byte[] data, int start, int end) {
    if (end - start > LONG_DIGITS) {
      return Long.parseLong(text(data, start, end));
    }
    return end > start && data[start] == '-'
        ? -digits(data, start + 1, end)
        : digits(data, start, end);
  }

  /** Jackson's parser rounds as the JDK's does, in a fraction of its time. */
  public static double real(byte[] data, int start, int end) {
    return NumberInput.parseDouble(text(data, start, end), true);
  }

  /** Reads nothing, or a point and digits, in units of 10^-scale. */
  public static long fraction(byte[] data, int point, int end, int scale) {
    if (point == end) {
      return 0;
    }
    int length = end - point - 1;
    require(data[point] == '.' && length <= scale);
    return digits(data, point + 1, end) * power(scale - length);
  }

  /** Twice the days since 1970, plus one if there is no such date and the nearest was taken. */
  public static long markedDay(byte[] data, int start, int end) {
    require(end - start == DATE_LENGTH || end - start > DATE_LENGTH + CLOCK_LENGTH);
    int year = (int) digits(data, start, start + 4);
    int month = (int) digits(data, start + 5, start + 7);
    int day = (int) digits(data, start + 8, start + 10);
    require(data[start + 4] == '-' && data[start + 7] == '-' && month <= 12 && day <= 31);
    int realMonth = Math.max(month, 1);
    int realDay = Math.max(1, Math.min(day, Month.of(realMonth).length(Year.isLeap(year))));
    boolean exists = month == realMonth && day == realDay;
    return LocalDate.of(year, realMonth, realDay).toEpochDay() << 1 | (exists ? 0 : 1);
  }

  /** The time of day in a DATETIME, in units of 10^-scale seconds; 0 in a DATE. */
  public static long timeOfDay(byte[] data, int start, int end, int scale) {
    if (end - start == DATE_LENGTH) {
      return 0;
    }
    int clock = start + DATE_LENGTH + 1;
    return seconds(data, clock, clock + 2, LAST_HOUR_OF_DAY) * power(scale)
        + fraction(data, clock + CLOCK_LENGTH, end, scale);
  }

  /** A TIME is a signed span of up to 838 hours. */
  public static long microsOfTime(byte[] data, int start, int end) {
    boolean negative = end > start && data[start] == '-';
    int colon = indexOf(data, start, end, ':');
    require(end - colon >= MINUTES_LENGTH);
    long micros =
        seconds(data, negative ? start + 1 : start, colon, LAST_HOUR_OF_TIME) * 1_000_000
            + fraction(data, colon + MINUTES_LENGTH, end, MICROSECOND_DIGITS);
    return negative ? -micros : micros;
  }

  /** Returns {@code end} if there is none. */
  public static int indexOf(byte[] data, int start, int end, char wanted) {
    int at = start;
    while (at < end && data[at] != wanted) {
      at++;
    }
    return at;
  }

  public static long power(int exponent) {
    long power = 1;
    for (int step = 0; step < exponent; step++) {
      power *= 10;
    }
    return power;
  }

  public static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new NumberFormatException();
    }
  }

  public static String text(byte[] data, int start, int end) {
    return new String(data, start, end - start, ISO_8859_1);
  }

  private static long seconds(byte[] data, int start, int colon, int lastHour) {
    long hours = digits(data, start, colon);
    long minutes = digits(data, colon + 1, colon + 3);
    long seconds = digits(data, colon + 4, colon + 6);
    require(data[colon] == ':' && data[colon + 3] == ':');
    require(hours <= lastHour && minutes < 60 && seconds < 60);
    return hours * 3600 + minutes * 60 + seconds;
  }
}
