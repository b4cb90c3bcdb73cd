package io.millrace.sink.encode;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumbersTest {
  @Property(seed = "1", tries = 3000)
  void anIntegerIsWrittenExactlyIfItFits(
      @ForAll @IntRange(max = 3) int size,
      @ForAll boolean unsigned,
      @ForAll @IntRange(max = 66) int power,
      @ForAll @IntRange(min = -1, max = 1) int offset,
      @ForAll boolean negative) {
    int width = 1 << size;
    BigInteger near = BigInteger.TWO.pow(power).add(BigInteger.valueOf(offset));
    BigInteger value = negative ? near.negate() : near;
    ValueEncoder encoder = Numbers.integer(width, unsigned);
    if (unsigned
        ? value.signum() >= 0 && value.bitLength() <= 8 * width
        : value.bitLength() < 8 * width) {
      assertThat(Encoded.by(encoder, value.toString())).isEqualTo(Encoded.exact(value, width));
    } else {
      Encoded.assertRefused(encoder, value.toString());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1,-128,127",
    "2,-32768,32767",
    "4,-2147483648,2147483647",
    "8,-9223372036854775808,9223372036854775807"
  })
  void integersReachTheirLimitsAndNoFurther(int width, BigInteger least, BigInteger most) {
    ValueEncoder signed = Numbers.integer(width, false);
    BigInteger top = most.subtract(least);
    assertThat(Encoded.by(signed, least.toString())).isEqualTo(Encoded.exact(least, width));
    assertThat(Encoded.by(signed, most.toString())).isEqualTo(Encoded.exact(most, width));
    assertThat(Encoded.by(Numbers.integer(width, true), top.toString()))
        .isEqualTo(Encoded.exact(top, width));
    Encoded.assertRefused(signed, least.subtract(BigInteger.ONE).toString());
    Encoded.assertRefused(signed, most.add(BigInteger.ONE).toString());
    Encoded.assertRefused(Numbers.integer(width, true), top.add(BigInteger.ONE).toString());
  }

  @Property(seed = "2", tries = 1000)
  void aDecimalIsItsUnscaledValue(
      @ForAll @IntRange(min = 1, max = 65) int precision,
      @ForAll @IntRange(max = 30) int anyScale,
      @ForAll long seed) {
    int scale = Math.min(anyScale, precision);
    Random random = new Random(seed);
    BigInteger limit = BigInteger.TEN.pow(precision);
    BigInteger any = new BigInteger(random.nextInt(230), random).mod(limit);
    ValueEncoder encoder = Numbers.decimal(precision, scale);
    int width = precision < 10 ? 4 : precision < 19 ? 8 : precision < 39 ? 16 : 32;

    for (BigInteger unscaled :
        List.of(
            any, any.negate(), limit.subtract(BigInteger.ONE), BigInteger.ONE.subtract(limit))) {
      assertThat(Encoded.by(encoder, new BigDecimal(unscaled, scale).toPlainString()))
          .isEqualTo(Encoded.exact(unscaled, width));
    }
    Encoded.assertRefused(encoder, new BigDecimal(limit, scale).toPlainString());
    Encoded.assertRefused(encoder, new BigDecimal(limit.negate(), scale).toPlainString());
    Encoded.assertRefused(encoder, new BigDecimal(BigInteger.ONE, scale + 1).toPlainString());
  }

  @ParameterizedTest
  @CsvSource({".50,50", "-.5,-50", "0012.30,1230", "7,700"})
  void readsOtherSpellingsOfDecimals(String text, long unscaled) {
    assertThat(Encoded.by(Numbers.decimal(6, 2), text)).isEqualTo(Encoded.exact(unscaled, 4));
    assertThat(Encoded.by(Numbers.decimal(30, 2), text)).isEqualTo(Encoded.exact(unscaled, 16));
  }

  @Property(seed = "3", tries = 300)
  void floatingPointKeepsItsBits(@ForAll int floatBits, @ForAll long doubleBits) {
    // Without the exponent's lowest bit, neither is infinite or NaN.
    int narrow = floatBits & ~(1 << 23);
    long wide = doubleBits & ~(1L << 52);
    assertThat(Encoded.by(Numbers::float32, Float.toString(Float.intBitsToFloat(narrow))))
        .isEqualTo(Encoded.exact(narrow, 4));
    assertThat(Encoded.by(Numbers::float64, Double.toString(Double.longBitsToDouble(wide))))
        .isEqualTo(Encoded.exact(wide, 8));
  }

  @Test
  void bitsAreBigEndian() {
    assertThat(Encoded.by(Numbers::bits, "\1\377")).isEqualTo(Encoded.exact(0x1FF, 8));
    assertThat(Encoded.by(Numbers::bits, "\377".repeat(8))).isEqualTo(Encoded.exact(-1, 8));
    Encoded.assertRefused(Numbers::bits, "\1".repeat(9));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "-", ".", "--1", "1-", "1,5", "1.2.3", "abc", "NaN", "Infinity", "-1e999"})
  void refusesWhatIsNoNumber(String text) {
    List.<ValueEncoder>of(
            Numbers.integer(8, false),
            Numbers.decimal(9, 2),
            Numbers.decimal(40, 2),
            Numbers::float32,
            Numbers::float64)
        .forEach(encoder -> Encoded.assertRefused(encoder, text));
  }
}
