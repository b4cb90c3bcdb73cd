package io.millrace.model;

import io.millrace.model.sql.Dialect;
import io.millrace.model.sql.Tokens;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * A ClickHouse type, as far as a field can feed it.
 *
 * @param name as ClickHouse spells it, without Nullable, LowCardinality and arguments
 * @param arguments the text of each
 * @param elements of a tuple whose elements have names
 */
public record TargetType(
    String name, boolean nullable, List<String> arguments, Map<String, TargetType> elements) {
  private static final Map<String, String> SPELLINGS = spellings();

  /** Types that differ only in their size are one family. */
  public enum Family {
    INTEGER,
    BOOL,
    FLOAT,
    DECIMAL,
    STRING,
    FIXED_STRING,
    UUID,
    ENUM,
    DATE,
    DATETIME,
    JSON,
    TUPLE,
    OTHER
  }

  /**
   * @throws Tokens.Unknown if the text is no type
   */
  public static TargetType parse(String text) {
    return read(Tokens.of(text, Dialect.CLICKHOUSE));
  }

  public static TargetType read(Tokens tokens) {
    String typed = tokens.value();
    String name = SPELLINGS.getOrDefault(typed.toLowerCase(Locale.ROOT), typed);
    tokens.accept("precision", "varying");
    List<Tokens> items = tokens.sees("(") ? tokens.bracketed().items() : List.of();
    if (name.startsWith("Int") && tokens.accept("unsigned")) {
      name = "U" + name;
    }
    if (!items.isEmpty()
        && List.of("Nullable", "LowCardinality", "SimpleAggregateFunction").contains(name)) {
      TargetType inner = read(items.get(items.size() - 1));
      return name.equals("Nullable") ? inner.orNull() : inner;
    }
    List<String> arguments = items.stream().map(Tokens::text).toList();
    Map<String, TargetType> elements = new LinkedHashMap<>();
    if (name.equals("Tuple")) {
      for (Tokens item : items) {
        String element = item.value();
        if (!item.atEnd() && !item.sees("(")) {
          elements.put(element, read(item));
        }
      }
    }
    return new TargetType(name, false, arguments, elements);
  }

  public TargetType orNull() {
    return new TargetType(name, true, arguments, elements);
  }

  public Family family() {
    return switch (name.replaceFirst("\\d+$", "")) {
      case "Int", "UInt" -> Family.INTEGER;
      case "Bool" -> Family.BOOL;
      case "Float" -> Family.FLOAT;
      case "Decimal" -> Family.DECIMAL;
      case "String" -> Family.STRING;
      case "FixedString" -> Family.FIXED_STRING;
      case "UUID" -> Family.UUID;
      case "Enum" -> Family.ENUM;
      case "Date" -> Family.DATE;
      case "DateTime" -> Family.DATETIME;
      case "JSON" -> Family.JSON;
      case "Tuple" -> elements.isEmpty() ? Family.OTHER : Family.TUPLE;
      default -> Family.OTHER;
    };
  }

  /** The number that ends its name, or 0. */
  public int bits() {
    return Integer.parseInt("0" + name.replaceFirst("^.*?(\\d{0,3})$", "$1"));
  }

  public boolean unsigned() {
    return name.startsWith("UInt");
  }

  /** A decimal's digits. */
  public int precision() {
    return switch (bits()) {
      case 32 -> 9;
      case 64 -> 18;
      case 128 -> 38;
      case 256 -> 76;
      default -> number(0, 10);
    };
  }

  /** The digits after the point of a decimal, or after the seconds of a time. */
  public int scale() {
    if (family() == Family.DATETIME) {
      return bits() == 64 ? number(0, 3) : 0;
    }
    return number(bits() == 0 ? 1 : 0, 0);
  }

  /** A FixedString's bytes. */
  public int length() {
    return number(0, 0);
  }

  public Optional<String> zone() {
    return arguments.stream()
        .filter(text -> text.startsWith("'"))
        .findFirst()
        .map(text -> Tokens.of(text, Dialect.CLICKHOUSE).value());
  }

  /** An enum's labels, with their numbers. */
  public Map<String, Integer> labels() {
    Map<String, Integer> labels = new LinkedHashMap<>();
    int number = 0;
    for (String argument : arguments) {
      Tokens tokens = Tokens.of(argument, Dialect.CLICKHOUSE);
      String label = tokens.value();
      number = tokens.accept("=") ? Integer.parseInt(tokens.text().replace(" ", "")) : number + 1;
      labels.put(label, number);
    }
    return labels;
  }

  /** Without Nullable. */
  public String plain() {
    return arguments.isEmpty() ? name : name + "(" + String.join(", ", arguments) + ")";
  }

  @Override
  public String toString() {
    return nullable ? "Nullable(" + plain() + ")" : plain();
  }

  private int number(int index, int otherwise) {
    return index < arguments.size() && arguments.get(index).matches("\\d{1,9}")
        ? Integer.parseInt(arguments.get(index))
        : otherwise;
  }

  /** ClickHouse's names in any letter case, and the SQL names that it takes for them. */
  private static Map<String, String> spellings() {
    Map<String, String> spellings = new HashMap<>();
    String names =
        "Int8=tinyint Int16=smallint Int32=int=integer=mediumint Int64=bigint Int128 Int256 UInt8 UInt16 UInt32"
            + " UInt64 UInt128 UInt256 Float32=float=real Float64=double Bool=boolean Decimal=numeric=dec Decimal32"
            + " Decimal64 Decimal128 Decimal256 String=text=varchar=char=character=blob=longtext=mediumtext=varbinary"
            + " FixedString UUID Enum Enum8 Enum16 Date Date32 DateTime=timestamp DateTime32 DateTime64 JSON Tuple"
            + " Nullable LowCardinality SimpleAggregateFunction";
    for (String group : names.split(" ")) {
      for (String spelling : group.split("=")) {
        spellings.put(spelling.toLowerCase(Locale.ROOT), group.split("=")[0]);
      }
    }
    return Map.copyOf(spellings);
  }
}
