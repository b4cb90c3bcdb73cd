package io.millrace.sink.encode;

import static io.millrace.model.ValueText.DATE_LENGTH;
import static io.millrace.model.ValueText.SECONDS_PER_DAY;
import static io.millrace.model.ValueText.require;

import io.millrace.model.ByteWriter;
import io.millrace.model.ValueText;
import io.millrace.sink.encode.ValueEncoder.Outcome;
import java.time.LocalDate;

/** Encoders for dates and times. They keep the digits as they are, so no time zone is involved. */
final class Times {
  static final LocalDate FIRST_DATE32 = LocalDate.of(1900, 1, 1);
  static final LocalDate LAST_DATE32 = LocalDate.of(2299, 12, 31);
  static final LocalDate FIRST_DATETIME = LocalDate.of(1, 1, 1);
  static final LocalDate FIRST_TIMESTAMP = LocalDate.EPOCH;

  private Times() {}

  static ValueEncoder date32() {
    long first = FIRST_DATE32.toEpochDay();
    long last = LAST_DATE32.toEpochDay();
    return (data, start, end, out) -> {
      require(end - start == DATE_LENGTH);
      long marked = ValueText.markedDay(data, start, end);
      long day = Math.max(first, Math.min(marked >> 1, last));
      out.writeInt((int) day);
      return marked == day << 1 ? Outcome.EXACT : Outcome.CLAMPED;
    };
  }

  /** Takes a DATE too, as its midnight. */
  static ValueEncoder dateTime64(int fractionDigits, LocalDate firstDay) {
    long first = firstDay.toEpochDay();
    long ticksPerSecond = ValueText.power(fractionDigits);
    return (data, start, end, out) -> {
      long marked = ValueText.markedDay(data, start, end);
      long day = marked >> 1;
      long ticks = Math.max(first, day) * SECONDS_PER_DAY * ticksPerSecond;
      if (day >= first) {
        ticks += ValueText.timeOfDay(data, start, end, fractionDigits);
      }
      out.writeLong(ticks);
      return marked == day << 1 && day >= first ? Outcome.EXACT : Outcome.CLAMPED;
    };
  }

  static Outcome time(byte[] data, int start, int end, ByteWriter out) {
    out.writeLong(ValueText.microsOfTime(data, start, end));
    return Outcome.EXACT;
  }
}
