package io.millrace.sink.encode;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.model.ByteWriter;
import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.ColumnType.Kind;
import io.millrace.sink.ColumnSettings;
import io.millrace.sink.InvalidDates;
import io.millrace.sink.client.Sql;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A source column's ClickHouse type, together with the way to write it. */
public final class ColumnMapping {
  private static final String STRING = "String";

  private final Column column;
  private final InvalidDates policy;
  private final Plain plain;
  private final String storedName;
  private final String type;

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
    storedName = column.name();
    String optional =
        column.nullable() || this.policy == InvalidDates.NULL
            ? "Nullable(" + plain.type + ")"
            : plain.type;
    type = column.type().kind() == Kind.ENUM ? "LowCardinality(" + optional + ")" : optional;
  }

  private ColumnMapping(ColumnMapping usual, String storedName, String type) {
    column = usual.column;
    policy = usual.policy;
    this.storedName = storedName;
    this.type = type;
    plain = StoredTypes.plain(type).equals(usual.plain.type) ? usual.plain : widened(type);
  }

  /** For a column that another shard has already renamed or widened. */
  public ColumnMapping storedAs(String name, String widerType) {
    if (!StoredTypes.holds(widerType, type)) {
      throw new IllegalArgumentException(widerType + " cannot hold " + type);
    }
    return new ColumnMapping(this, name, widerType);
  }

  public String storedName() {
    return storedName;
  }

  /** The SQL of a value, given as MySQL prints it. */
  public String literal(String text) {
    if (column.type().kind() == Kind.FLOAT) {
      // ClickHouse's own parsing of text is not always the nearest float.
      return Double.toString(Float.parseFloat(text));
    } else if (column.type().kind() == Kind.DOUBLE) {
      return Double.valueOf(text).toString();
    } else if (column.type().kind() == Kind.TIME && !plain.type.equals(STRING)) {
      ByteWriter micros = new ByteWriter();
      plain.encoder.write(text.getBytes(UTF_8), 0, text.length(), micros);
      return Long.toString(
          ByteBuffer.wrap(micros.toArray()).order(ByteOrder.LITTLE_ENDIAN).getLong());
    }
    return Sql.text(text);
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

  /** What stands for a time that its usual type cannot hold: a policy's value, or MySQL's text. */
  public Optional<String> replacement() {
    if (plain.type.equals(STRING) && allows(column.type(), ColumnSettings.Type.STRING)) {
      return Optional.of("TEXT(" + column.type().fractionDigits() + ")");
    }
    return policy == InvalidDates.FAIL ? Optional.empty() : Optional.of(policy.name());
  }

  public boolean nullable() {
    return StoredTypes.isNullable(type);
  }

  /** Whether a zero date would stop the job. */
  public boolean stopsAtInvalidDates() {
    return column.type().holdsDates() && !plain.type.equals(STRING) && policy == InvalidDates.FAIL;
  }

  /** The type as ClickHouse prints it, which the header must match to the letter. */
  public String type() {
    return type;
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

  private Plain widened(String wider) {
    List<Integer> numbers = StoredTypes.numbers(wider);
    return switch (StoredTypes.family(wider)) {
      case "Int" -> integer(numbers.get(0) / Byte.SIZE, false);
      case "UInt" -> integer(numbers.get(0) / Byte.SIZE, true);
      case "Decimal" -> decimal(numbers.get(0), numbers.get(1));
      default ->
          dateTime(
              numbers.get(1),
              column.type().kind() == Kind.TIMESTAMP
                  ? Times.FIRST_TIMESTAMP
                  : Times.FIRST_DATETIME);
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
