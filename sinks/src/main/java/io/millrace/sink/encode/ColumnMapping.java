package io.millrace.sink.encode;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.ColumnType.Kind;
import io.millrace.sink.ColumnSettings;
import io.millrace.sink.InvalidDates;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** A source column's ClickHouse type, together with the way to write it. */
public final class ColumnMapping {
  private static final String STRING = "String";

  private final Column column;
  private final InvalidDates policy;
  private final Plain plain;

  /**
   * A type without Nullable.
   *
   * @param zeroWidth how many zero bytes its default value has
   */
  private record Plain(String type, int zeroWidth, ValueEncoder encoder) {}

  /**
   * @param override must be one that {@link #allows} allows
   */
  public ColumnMapping(Column column, ColumnSettings.@Nullable Type override, InvalidDates policy) {
    this.column = column;
    plain = override == null ? usual(column.type()) : overridden(override);
    this.policy =
        column.type().holdsDates() && !plain.type.equals(STRING) ? policy : InvalidDates.FAIL;
  }

  public static boolean allows(ColumnType source, ColumnSettings.Type override) {
    return switch (override) {
      case STRING -> source.holdsDates() || source.kind() == Kind.TIME;
      case DATETIME64 -> source.kind() == Kind.DATE;
    };
  }

  public Column column() {
    return column;
  }

  public InvalidDates policy() {
    return policy;
  }

  public boolean nullable() {
    return column.nullable() || policy == InvalidDates.NULL;
  }

  /** Whether a zero date would stop the job. */
  public boolean stopsAtInvalidDates() {
    return column.type().holdsDates() && !plain.type.equals(STRING) && policy == InvalidDates.FAIL;
  }

  /** The type as ClickHouse prints it, which the header must match to the letter. */
  public String type() {
    String type = nullable() ? "Nullable(" + plain.type + ")" : plain.type;
    return column.type().kind() == Kind.ENUM ? "LowCardinality(" + type + ")" : type;
  }

  /** The type without Nullable or LowCardinality. */
  public String plainType() {
    return plain.type;
  }

  ValueEncoder encoder() {
    return plain.encoder;
  }

  /** NULL, or else the type's zero. */
  byte[] blank() {
    return nullable() ? new byte[] {1} : new byte[plain.zeroWidth];
  }

  private static Plain usual(ColumnType type) {
    return switch (type.kind()) {
      case INTEGER -> integer(widthOf(type.name()), type.unsigned());
      case YEAR -> integer(2, true);
      case DECIMAL -> decimal(type.sizes().get(0), type.sizes().get(1));
      case FLOAT -> new Plain("Float32", 4, Numbers::float32);
      case DOUBLE -> new Plain("Float64", 8, Numbers::float64);
      case BIT -> new Plain("UInt64", 8, Numbers::bits);
      case DATE -> new Plain("Date32", 4, Times.date32());
      case DATETIME -> dateTime(type.fractionDigits(), Times.FIRST_DATETIME);
      case TIMESTAMP -> dateTime(type.fractionDigits(), Times.FIRST_TIMESTAMP);
      case TIME -> new Plain("Int64", 8, Times::time);
      // The source refuses a type that it does not know.
      case TEXT, BINARY, ENUM, SET, JSON, SPATIAL, UNKNOWN -> string();
    };
  }

  private static Plain overridden(ColumnSettings.Type override) {
    return switch (override) {
      case STRING -> string();
      case DATETIME64 -> dateTime(0, Times.FIRST_DATETIME);
    };
  }

  private static int widthOf(String integerType) {
    return switch (integerType) {
      case "tinyint" -> 1;
      case "smallint" -> 2;
      case "bigint" -> 8;
      default -> 4;
    };
  }

  private static Plain integer(int width, boolean unsigned) {
    return new Plain(
        (unsigned ? "UInt" : "Int") + width * Byte.SIZE, width, Numbers.integer(width, unsigned));
  }

  private static Plain decimal(int precision, int scale) {
    return new Plain(
        "Decimal(" + precision + ", " + scale + ")",
        Numbers.decimalWidth(precision),
        Numbers.decimal(precision, scale));
  }

  private static Plain dateTime(int digits, LocalDate first) {
    return new Plain("DateTime64(" + digits + ", 'UTC')", 8, Times.dateTime64(digits, first));
  }

  private static Plain string() {
    return new Plain(STRING, 1, RowBinary::writeString);
  }
}
