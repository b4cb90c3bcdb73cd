package io.millrace.sink.encode;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
  private static final DateTimeFormatter MYSQL =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);
  private static final int DAY_1900 = -25_567;
  private static final int DAY_2299 = 120_529;
  private static final long LONGEST_TIME = 3_020_399_000_000L;

  @Property(seed = "1")
  void aDateIsItsDayOrTheNearestThatDate32Holds(
      @ForAll @IntRange(min = -60_000, max = 160_000) int day) {
    int held = Math.max(DAY_1900, Math.min(day, DAY_2299));
    assertThat(Encoded.by(Times.date32(), LocalDate.ofEpochDay(day).toString()))
        .isEqualTo(held == day ? Encoded.exact(day, 4) : Encoded.clamped(held, 4));
  }

  @Property(seed = "2")
  void aDateTimeIsItsTicksInUtc(
      @ForAll @LongRange(min = -62_135_596_800L, max = 253_402_300_799L) long seconds,
      @ForAll @IntRange(max = 999_999) int micros,
      @ForAll @IntRange(max = 6) int digits) {
    String text =
        LocalDateTime.ofEpochSecond(seconds, micros * 1000, ZoneOffset.UTC)
            .format(MYSQL)
            .substring(0, digits == 0 ? 19 : 20 + digits);
    BigInteger ticks =
        BigDecimal.valueOf(seconds)
            .movePointRight(digits)
            .toBigIntegerExact()
            .add(BigDecimal.valueOf(micros, 6 - digits).toBigInteger());
    assertThat(Encoded.by(Times.dateTime64(digits, Times.FIRST_DATETIME), text))
        .isEqualTo(Encoded.exact(ticks, 8));
  }

  @Property(seed = "3")
  void aTimeIsSignedMicroseconds(
      @ForAll @LongRange(min = -LONGEST_TIME, max = LONGEST_TIME) long micros) {
    Duration span = Duration.of(micros, ChronoUnit.MICROS).abs();
    String text =
        String.format(
            Locale.ROOT,
            "%s%02d:%02d:%02d.%06d",
            micros < 0 ? "-" : "",
            span.toHours(),
            span.toMinutesPart(),
            span.toSecondsPart(),
            span.toNanosPart() / 1000);
    assertThat(Encoded.by(Times::time, text)).isEqualTo(Encoded.exact(micros, 8));
  }

  @ParameterizedTest
  @CsvSource({
    "0000-00-00,1900-01-01",
    "1899-12-31,1900-01-01",
    "2300-01-01,2299-12-31",
    "2024-00-00,2024-01-01",
    "2024-02-31,2024-02-29",
    "2100-02-29,2100-02-28"
  })
  void clampsADateToTheNearest(String text, LocalDate nearest) {
    assertThat(Encoded.by(Times.date32(), text))
        .isEqualTo(Encoded.clamped(nearest.toEpochDay(), 4));
  }

  @Test
  void clampsADateTimeAndKeepsItsClockIfItCan() {
    ValueEncoder timestamp = Times.dateTime64(0, Times.FIRST_TIMESTAMP);
    assertThat(Encoded.by(timestamp, "0000-00-00 10:00:00")).isEqualTo(Encoded.clamped(0, 8));
    assertThat(Encoded.by(timestamp, "1970-01-00 00:01:02")).isEqualTo(Encoded.clamped(62, 8));
    assertThat(Encoded.by(timestamp, "1970-01-02")).isEqualTo(Encoded.exact(86_400, 8));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "2024-1-1",
        "2024-13-01",
        "2024-01-32",
        "20x4-01-01",
        "2024/01/01",
        "2024-01-01 10:00",
        "2024-01-01 24:00:00",
        "2024-01-01 10:60:00",
        "2024-01-01 10:00:60",
        "2024-01-01 10:00:00.",
        "2024-01-01 10:00:00.1234",
        "2024-01-01 10:00:00Z"
      })
  void refusesWhatIsNoDate(String text) {
    Encoded.assertRefused(Times.date32(), text);
    Encoded.assertRefused(Times.dateTime64(3, Times.FIRST_DATETIME), text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-",
        "10:00",
        ":00:00",
        "10:60:00",
        "10:00:60",
        "10:00.00",
        "839:00:00",
        "9999999999999999:00:00",
        "10:00:00.1234567"
      })
  void refusesWhatIsNoTime(String text) {
    Encoded.assertRefused(Times::time, text);
  }
}
