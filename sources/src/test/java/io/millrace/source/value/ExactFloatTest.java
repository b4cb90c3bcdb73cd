package io.millrace.source.value;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExactFloatTest {
  private static final DateTimeFormatter DATETIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

  @Property(seed = "1", tries = 5000)
  void everyFloatSurvivesEvenIfTheLogarithmIsOffByOne(
      @ForAll boolean negative,
      @ForAll @IntRange(max = 254) int exponent,
      @ForAll @IntRange(max = (1 << 23) - 1) int fraction,
      @ForAll @IntRange(min = -1, max = 1) int error) {
    assertSurvives((negative ? 1 << 31 : 0) | exponent << 23 | fraction, error);
  }

  @ParameterizedTest
  @ValueSource(
      floats = {
        0f,
        -0f,
        Float.MIN_VALUE,
        Float.MIN_NORMAL,
        Float.MAX_VALUE,
        -Float.MAX_VALUE,
        16_777_215f,
        0.1f
      })
  void edgesSurvive(float value) {
    assertSurvives(Float.floatToRawIntBits(value), 0);
  }

  private static void assertSurvives(int bits, int error) {
    String text = new String(ExactFloat.decode(carried(bits, error).getBytes(US_ASCII)), US_ASCII);
    assertThat(Float.floatToRawIntBits(Float.parseFloat(text))).as(text).isEqualTo(bits);
  }

  /** What MySQL computes for the select item. */
  private static String carried(int bits, int error) {
    double size = Math.abs((double) Float.intBitsToFloat(bits));
    long exponent = size == 0 ? 0 : Math.getExponent(size) + error;
    long mantissa = Math.round(size * Math.pow(2, (double) (30 - exponent)));
    long micros = ((exponent + 200) * 2 + (bits < 0 ? 1 : 0)) * 8_589_934_592L + mantissa;
    return LocalDateTime.of(2000, 1, 1, 0, 0).plus(micros, ChronoUnit.MICROS).format(DATETIME);
  }
}
