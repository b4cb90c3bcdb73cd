package io.millrace.source.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.millrace.source.vtgate.MySql;
import java.time.Duration;
import java.time.LocalDateTime;

/**
 * Carries a FLOAT through a copy without loss. MySQL prints a FLOAT with six digits, and a VStream
 * filter allows no CAST. The one function that it hands to MySQL is CONVERT_TZ, so the float's
 * sign, exponent and mantissa travel as the microseconds of a DATETIME. They come from the copy's
 * own snapshot, need no key, and cost no second query.
 */
public final class ExactFloat {
  private static final LocalDateTime ZERO = LocalDateTime.of(2000, 1, 1, 0, 0);

  /** More than a float's 24, so that the mantissa is whole even if LOG2 is off by one. */
  private static final int MANTISSA_BITS = 30;

  private static final int SIGN_BIT = 33;
  private static final int EXPONENT_BIAS = 200;

  private ExactFloat() {}

  /** The item of a copy's select list for this column. */
  public static String selectItem(String column) {
    String name = MySql.name(column);
    String exponent = "ifnull(floor(log2(nullif(abs(" + name + "), 0))), 0)";
    String negative = "(cast(" + name + " as char) like '-%')";
    String mantissa = "abs(" + name + ") * pow(2, " + MANTISSA_BITS + " - " + exponent + ")";
    String packed =
        "((" + exponent + " + " + EXPONENT_BIAS + ") * 2 + " + negative + ") * " + (1L << SIGN_BIT);
    return "convert_tz(timestampadd(microsecond, cast("
        + (packed + " + " + mantissa)
        + " as signed), '2000-01-01 00:00:00.000000'), '+00:00', '+00:00') as "
        + name;
  }

  /** Turns what that item yields into the float's exact text. */
  static byte[] decode(byte[] carried) {
    Duration offset =
        Duration.between(
            ZERO, LocalDateTime.parse(new String(carried, US_ASCII).replace(' ', 'T')));
    long packed = offset.toNanos() / 1000;
    int exponent = (int) (packed >> (SIGN_BIT + 1)) - EXPONENT_BIAS;
    double size = Math.scalb((double) (packed & ((1L << SIGN_BIT) - 1)), exponent - MANTISSA_BITS);
    return Float.toString((float) ((packed >> SIGN_BIT & 1) == 0 ? size : -size))
        .getBytes(US_ASCII);
  }
}
