package io.millrace.transform.debezium;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.ColumnType.Kind;
import io.millrace.model.FieldType;
import io.millrace.model.NameFilter;
import io.millrace.model.TableLayout;
import io.millrace.model.ValueText;
import io.millrace.transform.DebeziumVersion;
import io.millrace.transform.Option;
import io.millrace.transform.Options;
import io.millrace.transform.shape.Reading;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Term;
import io.millrace.transform.shape.Unit;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The field that Debezium makes of each column. Only Vitess's are ever evaluated. */
public final class ColumnFields {
  /** The options that mask or cut a column; the first group says which, and the second how long. */
  public static final Pattern MAPPER =
      Pattern.compile("(?i)column\\.(mask\\.with|truncate\\.to)\\.(\\d{1,6})\\.chars");

  private final Flavor flavor;
  private final DebeziumVersion version;
  private final String timeMode;
  private final String unsignedMode;
  private final String binaryMode;
  private final String decimalMode;
  private final boolean unknownTypes;
  private final boolean nullableDates;
  private final boolean planetScale;
  private final List<Option> mappers;

  ColumnFields(Options options, Flavor flavor, DebeziumVersion version) {

    this.flavor = flavor;
    this.version = version;
    boolean vitess = flavor == Flavor.VITESS;
    if (vitess) {
      String mode =
          options.choice(
              "time.precision.mode", "adaptive_time_microseconds", "connect", "isostring");
      timeMode = version.atLeast(2, 7) ? mode : "isostring";
    } else {
      timeMode = options.text("time.precision.mode", "adaptive").toLowerCase(Locale.ROOT);
    }
    planetScale =
        options.text("connector.class", "").toLowerCase(Locale.ROOT).startsWith("com.planetscale");
    String unsigned =
        options.choice(
            "bigint.unsigned.handling.mode", vitess ? "string" : "long", "long", "precise");
    unsignedMode = planetScale && unsigned.equals("string") ? "precise" : unsigned;
    binaryMode =
        options.choice("binary.handling.mode", "bytes", "base64", "base64-url-safe", "hex");
    decimalMode =
        vitess ? "string" : options.choice("decimal.handling.mode", "precise", "double", "string");
    unknownTypes = options.bool("include.unknown.datatypes", false);
    nullableDates = options.bool("override.datetime.to.nullable", false);
    mappers =
        options.all().stream()
            .filter(option -> MAPPER.matcher(option.key()).matches())
            .map(option -> options.get(option.key()))
            .distinct()
            .toList();
  }

  boolean emits(Column column) {
    Kind kind = column.type().kind();
    return flavor != Flavor.VITESS
        || unknownTypes
        || (kind == Kind.BIT ? planetScale : kind != Kind.SPATIAL);
  }

  Leaf of(TableLayout layout, int index, boolean after) {
    Column column = layout.columns().get(index);
    Kind kind = column.type().kind();
    boolean optional =
        column.nullable()
            || (nullableDates
                && !timeMode.equals("isostring")
                && (kind == Kind.DATE || kind == Kind.DATETIME));
    Cells cells =
        (type, unit, reading) ->
            new Leaf(type, unit, optional, new Term.Cell(after, index, column, reading, optional));
    return switch (kind) {
      case INTEGER -> integer(column.type(), cells);
      case YEAR -> cells.of(FieldType.INT32, Unit.NONE, Reading.INTEGER);
      case DECIMAL -> decimal(decimalMode, cells);
      case FLOAT ->
          cells.of(
              flavor == Flavor.VITESS ? FieldType.FLOAT64 : FieldType.FLOAT32,
              Unit.NONE,
              Reading.FLOAT);
      case DOUBLE -> cells.of(FieldType.FLOAT64, Unit.NONE, Reading.DOUBLE);
      case TEXT, ENUM, SET, JSON -> cells.text();
      case BINARY -> binary(cells);
      case DATE, TIME, DATETIME -> time(column.type(), cells);
      case TIMESTAMP -> timestamp(column, cells);
      case BIT, SPATIAL ->
          flavor == Flavor.VITESS && !planetScale
              ? cells.of(FieldType.BYTES, Unit.NONE, Reading.BYTES)
              : cells.other();
      case UNKNOWN ->
          column.type().name().equals("boolean")
              ? cells.of(FieldType.BOOLEAN, Unit.NONE, Reading.INTEGER)
              : cells.other();
    };
  }

  /** As the value holds it; a key is never masked. */
  Leaf mapped(Leaf leaf, TableLayout layout, String column) {
    for (Option mapper : mappers) {
      Matcher parts = MAPPER.matcher(mapper.key());
      if (parts.matches() && leaf.type() == FieldType.STRING && names(mapper, layout, column)) {
        int length = Integer.parseInt(parts.group(2));
        Term term =
            parts.group(1).equalsIgnoreCase("mask.with")
                ? new Term.Derived(
                    "column " + column + ", masked",
                    List.of(leaf.term()),
                    change -> "*".repeat(length))
                : leaf.term()
                    .map(
                        "cut",
                        text ->
                            ((String) text)
                                .substring(0, Math.min(length, ((String) text).length())));
        return leaf.with(FieldType.STRING, Unit.NONE, term.concealing());
      }
    }
    return leaf;
  }

  List<Option> mappers() {
    return mappers;
  }

  /** The columns that it names in vain, since only text is masked or cut. */
  List<Column> untouchedBy(Option mapper, TableLayout layout) {
    return IntStream.range(0, layout.columns().size())
        .filter(
            index ->
                names(mapper, layout, layout.columns().get(index).name())
                    && !List.of(FieldType.STRING, FieldType.OTHER)
                        .contains(of(layout, index, true).type()))
        .mapToObj(layout.columns()::get)
        .toList();
  }

  private static boolean names(Option mapper, TableLayout layout, String column) {
    return new NameFilter(
            layout.keyspace() + "." + layout.table() + ".", mapper.expressions(), List.of())
        .accepts(column);
  }

  private interface Cells {
    Leaf of(FieldType type, Unit unit, Reading reading);

    default Leaf text() {
      return of(FieldType.STRING, Unit.NONE, Reading.TEXT);
    }

    default Leaf other() {
      return of(FieldType.OTHER, Unit.NONE, Reading.BYTES);
    }
  }

  private Leaf integer(ColumnType type, Cells cells) {
    if (type.name().equals("bigint") && type.unsigned() && !unsignedMode.equals("long")) {
      return decimal(unsignedMode, cells);
    }
    FieldType field =
        switch (type.name()) {
          case "tinyint" -> FieldType.INT16;
          case "smallint" -> type.unsigned() ? FieldType.INT32 : FieldType.INT16;
          case "mediumint" -> FieldType.INT32;
          case "int" -> type.unsigned() ? FieldType.INT64 : FieldType.INT32;
          default -> FieldType.INT64;
        };
    return cells.of(field, Unit.NONE, Reading.INTEGER);
  }

  private static Leaf decimal(String mode, Cells cells) {
    Leaf text = cells.text();
    return switch (mode) {
      case "precise" ->
          text.with(
              FieldType.DECIMAL,
              Unit.NONE,
              text.term().map("as a decimal", value -> new BigDecimal((String) value)));
      case "double" -> cells.of(FieldType.FLOAT64, Unit.NONE, Reading.DOUBLE);
      default -> text;
    };
  }

  private Leaf binary(Cells cells) {
    Leaf bytes = cells.of(FieldType.BYTES, Unit.NONE, Reading.BYTES);
    if (binaryMode.equals("bytes")) {
      return bytes;
    }
    Function<byte[], String> encoder =
        switch (binaryMode) {
          case "hex" -> HexFormat.of()::formatHex;
          case "base64" -> Base64.getEncoder()::encodeToString;
          default -> Base64.getUrlEncoder()::encodeToString;
        };
    return bytes.with(
        FieldType.STRING,
        binaryMode.equals("hex") ? Unit.HEX : Unit.BASE64,
        bytes.term().map("as " + binaryMode, value -> encoder.apply((byte[]) value)));
  }

  private Leaf time(ColumnType type, Cells cells) {
    if (!timeMode.startsWith("adaptive") && !timeMode.equals("connect")) {
      return timeMode.equals("isostring") ? cells.text() : cells.other();
    }
    boolean logical = timeMode.equals("connect");
    boolean millis = logical || type.fractionDigits() <= 3;
    return switch (type.kind()) {
      case DATE -> cells.of(logical ? FieldType.DATE : FieldType.INT32, Unit.DAYS, Reading.DAYS);
      case TIME ->
          logical
              ? cells.of(FieldType.TIME, Unit.MILLIS_OF_DAY, Reading.MILLIS_OF_DAY)
              : cells.of(FieldType.INT64, Unit.MICROS_OF_DAY, Reading.MICROS_OF_DAY);
      default ->
          millis
              ? cells.of(
                  logical ? FieldType.TIMESTAMP : FieldType.INT64, Unit.MILLIS, Reading.MILLIS)
              : cells.of(FieldType.INT64, Unit.MICROS, Reading.MICROS);
    };
  }

  private Leaf timestamp(Column column, Cells cells) {
    if (flavor == Flavor.VITESS && !version.atLeast(3, 6)) {
      return cells.of(FieldType.STRING, Unit.UTC_TEXT, Reading.TEXT);
    } else if (flavor == Flavor.VITESS && timeMode.equals("connect")) {
      return cells.of(FieldType.TIMESTAMP, Unit.MILLIS, Reading.MILLIS);
    }
    Leaf text = cells.text();
    return text.with(
        FieldType.STRING,
        Unit.NONE,
        text.term()
            .map(
                "in ISO 8601",
                value -> {
                  String time = (String) value;
                  boolean zero = time.startsWith("0000");
                  return zero && column.nullable()
                      ? null
                      : (zero ? "1970-01-01" + time.substring(ValueText.DATE_LENGTH) : time)
                              .replace(' ', 'T')
                          + "Z";
                }));
  }
}
