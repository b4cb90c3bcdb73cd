package io.millrace.cdc.vitess;

import io.millrace.model.ColumnType;
import io.millrace.model.ValueText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Objects;
import org.apache.flink.cdc.common.data.DateData;
import org.apache.flink.cdc.common.data.DecimalData;
import org.apache.flink.cdc.common.data.LocalZonedTimestampData;
import org.apache.flink.cdc.common.data.TimestampData;
import org.apache.flink.cdc.common.data.binary.BinaryStringData;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypes;

/**
 * The type of Flink CDC's that carries every value of a MySQL type. It is part of the saved state.
 *
 * @param size whole digits of a number, or the length of a text
 * @param scale digits after the point
 */
record CdcType(Family family, int size, int scale) {

  static final CdcType STRING = new CdcType(Family.TEXT, Integer.MAX_VALUE, 0);

  private static final int MAX_PRECISION = 38;
  private static final CdcType TINYINT = new CdcType(Family.TINYINT, 3, 0);
  private static final CdcType SMALLINT = new CdcType(Family.SMALLINT, 5, 0);
  private static final CdcType INT = new CdcType(Family.INT, 10, 0);
  private static final CdcType BIGINT = new CdcType(Family.BIGINT, 19, 0);
  private static final CdcType UNSIGNED_BIGINT = new CdcType(Family.DECIMAL, 20, 0);

  enum Family {
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    DECIMAL,
    FLOAT,
    DOUBLE,
    DATE,
    TIMESTAMP,
    TIMESTAMP_LTZ,
    TEXT,
    BYTES;

    boolean isExactNumber() {
      return compareTo(DECIMAL) <= 0;
    }
  }

  static CdcType of(ColumnType type) {
    return switch (type.kind()) {
      case INTEGER -> integer(type.bits() + (type.unsigned() ? 1 : 0));
      case BIT -> integer(Math.max(Long.SIZE, type.sizes().get(0) + 1));
      case YEAR -> SMALLINT;
      case DECIMAL -> decimal(type.sizes().get(0), type.sizes().get(1));
      case FLOAT -> new CdcType(Family.FLOAT, 0, 0);
      case DOUBLE -> new CdcType(Family.DOUBLE, 0, 0);
      case DATE -> new CdcType(Family.DATE, 0, 0);
      case DATETIME -> new CdcType(Family.TIMESTAMP, 0, type.fractionDigits());
      case TIMESTAMP -> new CdcType(Family.TIMESTAMP_LTZ, 0, type.fractionDigits());
      // Flink CDC's TIME is a millisecond of one day.
      case TIME -> BIGINT;
      case TEXT ->
          type.sizes().isEmpty()
              ? STRING
              : new CdcType(Family.TEXT, Math.max(1, type.sizes().get(0)), 0);
      case ENUM, SET, JSON -> STRING;
      // The source refuses a type that it does not know.
      case BINARY, SPATIAL, UNKNOWN -> new CdcType(Family.BYTES, 0, 0);
    };
  }

  private static CdcType integer(int signedBits) {
    if (signedBits <= Short.SIZE) {
      return signedBits <= Byte.SIZE ? TINYINT : SMALLINT;
    }
    return signedBits <= Integer.SIZE ? INT : signedBits <= Long.SIZE ? BIGINT : UNSIGNED_BIGINT;
  }

  private static CdcType decimal(int precision, int scale) {
    return precision > MAX_PRECISION
        ? STRING
        : new CdcType(Family.DECIMAL, precision - scale, scale);
  }

  /** Whether every value of the other is one of this. */
  boolean holds(CdcType other) {
    boolean related =
        family == other.family
            || (other.family.isExactNumber()
                && family.isExactNumber()
                && family.compareTo(other.family) > 0);
    return (related && size >= other.size && scale >= other.scale)
        || (equals(STRING) && other.family == Family.DECIMAL);
  }

  DataType toDataType(boolean nullable) {
    DataType type =
        switch (family) {
          case TINYINT -> DataTypes.TINYINT();
          case SMALLINT -> DataTypes.SMALLINT();
          case INT -> DataTypes.INT();
          case BIGINT -> DataTypes.BIGINT();
          case DECIMAL -> DataTypes.DECIMAL(size + scale, scale);
          case FLOAT -> DataTypes.FLOAT();
          case DOUBLE -> DataTypes.DOUBLE();
          case DATE -> DataTypes.DATE();
          case TIMESTAMP -> DataTypes.TIMESTAMP(scale);
          case TIMESTAMP_LTZ -> DataTypes.TIMESTAMP_LTZ(scale);
          case TEXT -> DataTypes.VARCHAR(size);
          case BYTES -> DataTypes.BYTES();
        };
    return type.copy(nullable);
  }

  /**
   * Flink CDC's object for a value, given as text or as its bytes.
   *
   * @throws DateTimeException if there is no such date
   */
  Object valueOf(byte[] data, int start, int end) {
    return switch (family) {
      case TINYINT -> Byte.valueOf(ValueText.text(data, start, end));
      case SMALLINT -> Short.valueOf(ValueText.text(data, start, end));
      case INT -> Math.toIntExact(ValueText.integer(data, start, end));
      case BIGINT -> ValueText.integer(data, start, end);
      case DECIMAL -> decimalOf(ValueText.text(data, start, end));
      case FLOAT -> Float.valueOf(ValueText.text(data, start, end));
      case DOUBLE -> Double.valueOf(ValueText.text(data, start, end));
      case DATE -> DateData.fromEpochDay((int) day(data, start, end));
      case TIMESTAMP ->
          TimestampData.fromLocalDateTime(
              LocalDateTime.ofInstant(instant(data, start, end), ZoneOffset.UTC));
      case TIMESTAMP_LTZ -> LocalZonedTimestampData.fromInstant(instant(data, start, end));
      case TEXT -> BinaryStringData.fromBytes(data, start, end - start);
      case BYTES -> Arrays.copyOfRange(data, start, end);
    };
  }

  /** Left to itself, Flink CDC would round, and make NULL of what is too large. */
  private DecimalData decimalOf(String text) {
    BigDecimal exact = new BigDecimal(text).setScale(scale, RoundingMode.UNNECESSARY);
    return Objects.requireNonNull(
        DecimalData.fromBigDecimal(exact, size + scale, scale), "a decimal exceeds its type");
  }

  private static long day(byte[] data, int start, int end) {
    long marked = ValueText.markedDay(data, start, end);
    if ((marked & 1) != 0) {
      throw new DateTimeException("no such date");
    }
    return marked >> 1;
  }

  private static Instant instant(byte[] data, int start, int end) {
    return Instant.ofEpochSecond(
        day(data, start, end) * ValueText.SECONDS_PER_DAY,
        ValueText.timeOfDay(data, start, end, 9));
  }
}
