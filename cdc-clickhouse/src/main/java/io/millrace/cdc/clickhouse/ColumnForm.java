package io.millrace.cdc.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.PipelineStop;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeChecks;

/**
 * A column of Flink CDC's as the MySQL type that the sink would store alike, and the way to give
 * its values as MySQL prints them.
 */
record ColumnForm(Column column, Printer printer) {

  private static final int MAX_FRACTION_DIGITS = 6;
  private static final int FIRST_DATE32_YEAR = 1900;
  private static final int LAST_DATE32_YEAR = 2299;

  /** The fraction has no trailing zeros, so that the sink sees any digit that its type lacks. */
  private static final DateTimeFormatter CLOCK =
      new DateTimeFormatterBuilder()
          .appendPattern("HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
          .toFormatter(Locale.ROOT);

  private static final DateTimeFormatter DATETIME =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendLiteral(' ')
          .append(CLOCK)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  /** Prints a value that is not NULL. */
  interface Printer {
    byte[] print(RecordData row, int index);
  }

  private record Plain(String declaration, Printer printer) {}

  static ColumnForm of(TableId table, String name, DataType type) {
    Plain plain =
        switch (type.getTypeRoot()) {
          case BOOLEAN -> text("tinyint unsigned", (row, at) -> row.getBoolean(at) ? 1 : 0);
          case TINYINT -> text("tinyint", RecordData::getByte);
          case SMALLINT -> text("smallint", RecordData::getShort);
          case INTEGER -> text("int", RecordData::getInt);
          case BIGINT -> text("bigint", RecordData::getLong);
          case FLOAT -> text("float", RecordData::getFloat);
          case DOUBLE -> text("double", RecordData::getDouble);
          case DECIMAL -> decimal(DataTypeChecks.getPrecision(type), DataTypeChecks.getScale(type));
          case CHAR, VARCHAR -> new Plain("longtext", (row, at) -> row.getString(at).toBytes());
          case BINARY, VARBINARY -> new Plain("longblob", RecordData::getBinary);
          case DATE -> text("date", (row, at) -> row.getDate(at).toLocalDate());
          case TIME_WITHOUT_TIME_ZONE ->
              text("time(6)", (row, at) -> CLOCK.format(row.getTime(at).toLocalTime()));
          case TIMESTAMP_WITHOUT_TIME_ZONE -> {
            int digits = DataTypeChecks.getPrecision(type);
            yield dateTime(digits, (row, at) -> row.getTimestamp(at, digits).toLocalDateTime());
          }
          case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> {
            int digits = DataTypeChecks.getPrecision(type);
            yield dateTime(
                digits,
                (row, at) ->
                    row.getLocalZonedTimestampData(at, digits)
                        .toInstant()
                        .atOffset(ZoneOffset.UTC));
          }
          case TIMESTAMP_WITH_TIME_ZONE -> {
            int digits = DataTypeChecks.getPrecision(type);
            yield text(
                "longtext",
                (row, at) ->
                    DateTimeFormatter.ISO_ZONED_DATE_TIME.format(
                        row.getZonedTimestamp(at, digits).getZonedDateTime()));
          }
          case ARRAY, MAP, ROW, VARIANT ->
              throw new PipelineStop(
                  "unsupported-type",
                  table.getTableName(),
                  "Column %s.%s is %s, which the clickhouse sink cannot store."
                      .formatted(table, name, type),
                  "leave it out with a transform's projection, or make it a STRING there.");
        };
    return new ColumnForm(
        new Column(name, new ColumnType(plain.declaration, null), type.isNullable(), null),
        plain.printer);
  }

  /**
   * A default as the value that older rows have; empty unless it is a constant of this very type.
   */
  static Optional<String> constantOf(String expression, DataType type) {
    try {
      return Optional.ofNullable(
          switch (type.getTypeRoot()) {
            case BOOLEAN ->
                Map.of("true", "1", "1", "1", "false", "0", "0", "0")
                    .get(expression.toLowerCase(Locale.ROOT));
            case TINYINT -> Byte.valueOf(expression).toString();
            case SMALLINT -> Short.valueOf(expression).toString();
            case INTEGER -> Integer.valueOf(expression).toString();
            case BIGINT -> Long.valueOf(expression).toString();
            case FLOAT, DOUBLE -> new BigDecimal(expression).toPlainString();
            case DECIMAL ->
                new BigDecimal(expression)
                    .setScale(DataTypeChecks.getScale(type), RoundingMode.UNNECESSARY)
                    .toPlainString();
            case CHAR, VARCHAR, BINARY, VARBINARY -> expression;
            case DATE -> isInRange(LocalDate.parse(expression).getYear()) ? expression : null;
            case TIME_WITHOUT_TIME_ZONE -> CLOCK.format(LocalTime.parse(expression));
            case TIMESTAMP_WITHOUT_TIME_ZONE -> {
              LocalDateTime moment = LocalDateTime.parse(expression, DATETIME);
              yield isInRange(moment.getYear()) ? DATETIME.format(moment) : null;
            }
            // Nothing says in which zone an instant's default is meant.
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE,
                TIMESTAMP_WITH_TIME_ZONE,
                ARRAY,
                MAP,
                ROW,
                VARIANT ->
                null;
          });
    } catch (NumberFormatException | ArithmeticException | DateTimeException noConstant) {
      return Optional.empty();
    }
  }

  private static boolean isInRange(int year) {
    return year >= FIRST_DATE32_YEAR && year <= LAST_DATE32_YEAR;
  }

  private static Plain decimal(int precision, int scale) {
    return text(
        "decimal(" + precision + "," + scale + ")",
        (row, at) -> row.getDecimal(at, precision, scale).toBigDecimal().toPlainString());
  }

  /** With nanoseconds, DateTime64 would end in the year 2262. */
  private static Plain dateTime(
      int digits, BiFunction<RecordData, Integer, TemporalAccessor> value) {
    return text(
        digits > MAX_FRACTION_DIGITS ? "longtext" : "datetime(" + digits + ")",
        value.andThen(DATETIME::format));
  }

  private static Plain text(String declaration, BiFunction<RecordData, Integer, ?> value) {
    return new Plain(declaration, (row, at) -> value.apply(row, at).toString().getBytes(UTF_8));
  }
}
