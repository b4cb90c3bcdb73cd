package io.millrace.model;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A MySQL type.
 *
 * @param declaration as {@code information_schema.COLUMNS.COLUMN_TYPE} spells it
 * @param charset the character set of a text, ENUM or SET column
 */
public record ColumnType(String declaration, @Nullable String charset) implements Serializable {

  /** Types that differ only in their size are one kind. */
  public enum Kind {
    INTEGER,
    DECIMAL,
    FLOAT,
    DOUBLE,
    BIT,
    YEAR,
    DATE,
    DATETIME,
    TIMESTAMP,
    TIME,
    TEXT,
    BINARY,
    ENUM,
    SET,
    JSON,
    SPATIAL,
    UNKNOWN
  }

  /** The first word of the declaration, such as {@code varchar}. */
  public String name() {
    return declaration.split("[( ]", 2)[0].toLowerCase(Locale.ROOT);
  }

  public Kind kind() {
    return switch (name()) {
      case "tinyint", "smallint", "mediumint", "int", "bigint" -> Kind.INTEGER;
      case "decimal" -> Kind.DECIMAL;
      case "float" -> Kind.FLOAT;
      case "double" -> Kind.DOUBLE;
      case "bit" -> Kind.BIT;
      case "year" -> Kind.YEAR;
      case "date" -> Kind.DATE;
      case "datetime" -> Kind.DATETIME;
      case "timestamp" -> Kind.TIMESTAMP;
      case "time" -> Kind.TIME;
      case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" -> Kind.TEXT;
      case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> Kind.BINARY;
      case "enum" -> Kind.ENUM;
      case "set" -> Kind.SET;
      case "json" -> Kind.JSON;
      case "geometry",
          "point",
          "linestring",
          "polygon",
          "multipoint",
          "multilinestring",
          "multipolygon",
          "geomcollection",
          "geometrycollection" ->
          Kind.SPATIAL;
      default -> Kind.UNKNOWN;
    };
  }

  public boolean holdsDates() {
    return kind() == Kind.DATE || kind() == Kind.DATETIME || kind() == Kind.TIMESTAMP;
  }

  public boolean unsigned() {
    return declaration.endsWith(" unsigned") || declaration.endsWith(" zerofill");
  }

  /** The width of an integer. */
  public int bits() {
    return switch (name()) {
      case "tinyint" -> 8;
      case "smallint" -> 16;
      case "mediumint" -> 24;
      case "int" -> 32;
      default -> 64;
    };
  }

  /** The numbers in brackets: a length, a fraction's digits, or a precision and a scale. */
  public List<Integer> sizes() {
    int open = declaration.indexOf('(');
    if (open < 0 || kind() == Kind.ENUM || kind() == Kind.SET) {
      return List.of();
    }
    List<Integer> sizes = new ArrayList<>();
    for (String size : declaration.substring(open + 1, declaration.indexOf(')')).split(",")) {
      sizes.add(Integer.parseInt(size.strip()));
    }
    return List.copyOf(sizes);
  }

  /** The digits after the seconds of a DATETIME, TIMESTAMP or TIME. */
  public int fractionDigits() {
    return sizes().isEmpty() ? 0 : sizes().get(0);
  }

  /** An ENUM's or SET's labels as MySQL shows them, with "?" for each four-byte character. */
  public List<String> labels() {
    List<String> labels = new ArrayList<>();
    StringBuilder label = null;
    for (int at = 0; at < declaration.length(); at++) {
      char next = declaration.charAt(at);
      if (label == null) {
        label = next == '\'' ? new StringBuilder() : null;
      } else if (next == '\\') {
        label.append(unescape(declaration.charAt(++at)));
      } else if (next != '\'') {
        label.append(next);
      } else if (declaration.startsWith("''", at)) {
        label.append(declaration.charAt(++at));
      } else {
        labels.add(label.toString());
        label = null;
      }
    }
    return List.copyOf(labels);
  }

  private static char unescape(char escaped) {
    return switch (escaped) {
      case '0' -> '\0';
      case 'n' -> '\n';
      case 'r' -> '\r';
      default -> escaped;
    };
  }

  @Override
  public String toString() {
    return charset == null ? declaration : declaration + " charset " + charset;
  }
}
