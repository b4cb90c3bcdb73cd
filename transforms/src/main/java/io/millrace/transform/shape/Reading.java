package io.millrace.transform.shape;

import static io.millrace.model.ValueText.SECONDS_PER_DAY;

import io.millrace.model.ValueText;

/** How Debezium's value comes from MySQL's text. */
public enum Reading {
  TEXT,
  BYTES,
  INTEGER,
  /** A FLOAT widened to a double, as 1.1 becomes 1.100000023841858. */
  FLOAT,
  DOUBLE,
  DAYS,
  MILLIS,
  MICROS,
  MILLIS_OF_DAY,
  MICROS_OF_DAY;

  private static final long MICROS_PER_DAY = SECONDS_PER_DAY * 1_000_000L;

  boolean isZeroDate(byte[] data, int start) {
    return (this == DAYS || this == MILLIS || this == MICROS)
        && ((data[start + 5] == '0' && data[start + 6] == '0')
            || (data[start + 8] == '0' && data[start + 9] == '0'));
  }

  long whole(byte[] data, int start, int end) {
    return switch (this) {
      case DAYS -> day(data, start, end);
      case MILLIS -> Math.floorDiv(MICROS.whole(data, start, end), 1000);
      case MICROS ->
          day(data, start, end) * MICROS_PER_DAY + ValueText.timeOfDay(data, start, end, 6);
      case MICROS_OF_DAY -> ValueText.microsOfTime(data, start, end);
      case MILLIS_OF_DAY -> {
        long micros = ValueText.microsOfTime(data, start, end);
        ValueText.require(micros >= 0 && micros <= MICROS_PER_DAY);
        yield micros / 1000;
      }
      default -> ValueText.integer(data, start, end);
    };
  }

  double real(byte[] data, int start, int end) {
    return this == FLOAT
        ? Float.parseFloat(ValueText.text(data, start, end))
        : ValueText.real(data, start, end);
  }

  private static long day(byte[] data, int start, int end) {
    long marked = ValueText.markedDay(data, start, end);
    ValueText.require((marked & 1) == 0);
    return marked >> 1;
  }
}
