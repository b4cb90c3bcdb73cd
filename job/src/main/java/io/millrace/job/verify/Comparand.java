package io.millrace.job.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.model.ColumnType.Kind;
import io.millrace.sink.client.Sql;
import io.millrace.sink.encode.ColumnMapping;
import io.millrace.source.vtgate.MySql;
import java.math.BigDecimal;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * How one column is compared. Each database turns its own value into text, with its own functions,
 * so nothing here can agree with a mistake in the source's or the sink's conversion.
 */
final class Comparand {
  /** Longer values are compared by their start, length and hash, which bounds a page's size. */
  private static final int LONG_VALUE = 64;

  private static final int SHOWN_BYTES = 32;

  private enum Form {
    EXACT_NUMBER,
    FLOATING,
    DATE,
    MICROSECONDS,
    /** In hexadecimal, as UTF-8. */
    TEXT,
    /** In hexadecimal. */
    BYTES
  }

  private final ColumnMapping mapping;
  private final Kind kind;
  private final Form form;
  private final boolean whole;
  private final String inMySql;
  private final String inClickHouse;

  /**
   * @param whole whether the value is needed in full, to be written into a statement
   */
  Comparand(ColumnMapping mapping, boolean whole) {
    this.mapping = mapping;
    this.whole = whole;
    kind = mapping.column().type().kind();
    inMySql = MySql.name(name());
    inClickHouse = Sql.name(name());
    form =
        switch (kind) {
          case INTEGER, DECIMAL, BIT, YEAR -> Form.EXACT_NUMBER;
          case FLOAT, DOUBLE -> Form.FLOATING;
          case DATE, DATETIME, TIMESTAMP -> Form.DATE;
          case TIME -> mapping.plainType().equals("String") ? Form.DATE : Form.MICROSECONDS;
          case TEXT, ENUM, SET, JSON -> Form.TEXT;
          case BINARY, SPATIAL, UNKNOWN -> Form.BYTES;
        };
  }

  String name() {
    return mapping.column().name();
  }

  String sourceSelect() {
    return switch (form) {
      case EXACT_NUMBER -> inMySql + " + 0";
      case FLOATING -> kind == Kind.FLOAT ? "cast(" + inMySql + " as double)" : inMySql;
      case DATE -> "cast(" + inMySql + " as char)";
      case MICROSECONDS ->
          "timestampdiff(microsecond, '2000-01-01', addtime('2000-01-01 00:00:00', %s))"
              .formatted(inMySql);
      case TEXT -> hexOf("cast(convert(" + inMySql + " using utf8mb4) as binary)", "sha2(%s, 256)");
      case BYTES -> hexOf("cast(" + inMySql + " as binary)", "sha2(%s, 256)");
    };
  }

  /** Never NULL: a value has "=" before it, and NULL is the empty text. */
  String targetSelect() {
    String text =
        switch (form) {
          case EXACT_NUMBER, DATE, MICROSECONDS -> "toString(" + inClickHouse + ")";
          case FLOATING -> "toString(toFloat64(" + inClickHouse + "))";
          case TEXT, BYTES -> hexOf(inClickHouse, "lower(hex(SHA256(%s)))");
        };
    return "if(isNull(%s), '', concat('=', assumeNotNull(%s)))".formatted(inClickHouse, text);
  }

  /** What the target should hold for this source value. */
  @Nullable String fromSource(@Nullable String text) {
    if (text == null) {
      return null;
    }
    return form == Form.DATE && !mapping.plainType().equals("String")
        ? ExpectedDate.of(text, mapping)
        : canonical(text);
  }

  @Nullable String fromTarget(String marked) {
    return marked.isEmpty() ? null : canonical(marked.substring(1));
  }

  /** What MySQL sorts and compares by. An ENUM's own order is not that of its comparisons. */
  String sourceOperand() {
    boolean ownOrderServes =
        switch (kind) {
          case ENUM, SET, JSON, SPATIAL -> false;
          case DOUBLE -> mapping.column().type().sizes().isEmpty();
          default -> true;
        };
    if (ownOrderServes) {
      return inMySql;
    }
    return kind == Kind.DOUBLE
        ? "cast(cast(" + inMySql + " as char) as double)"
        : "unhex(" + sourceSelect() + ")";
  }

  String sourceLiteral(String value) {
    return switch (form) {
      case EXACT_NUMBER -> new BigDecimal(value).toPlainString();
      case FLOATING -> Double.valueOf(value) + (value.contains("E") ? "" : "E0");
      case DATE -> MySql.text(value);
      case MICROSECONDS ->
          "sec_to_time(" + new BigDecimal(value).movePointLeft(6).toPlainString() + ")";
      case TEXT, BYTES -> (kind == Kind.TEXT ? "_utf8mb4 x'" : "x'") + value + "'";
    };
  }

  String targetLiteral(@Nullable String value) {
    if (value == null) {
      return "NULL";
    }
    return switch (form) {
      case EXACT_NUMBER, DATE, MICROSECONDS -> Sql.text(value);
      case FLOATING -> Double.valueOf(value).toString();
      case TEXT, BYTES -> "'" + value.replaceAll("..", "\\\\x$0") + "'";
    };
  }

  String targetType() {
    return mapping.type();
  }

  String show(@Nullable String value) {
    if (value == null) {
      return "NULL";
    }
    if (form != Form.TEXT && form != Form.BYTES) {
      return form == Form.DATE ? "'" + value + "'" : value;
    }
    String[] parts = value.split(":", -1);
    String start =
        form == Form.BYTES
            ? "0x" + parts[0]
            : "'" + new String(HexFormat.of().parseHex(parts[0]), UTF_8).replace("\n", "\\n") + "'";
    return parts.length == 1 ? start : start + "... (" + parts[1] + " bytes)";
  }

  private String canonical(String text) {
    return switch (form) {
      case EXACT_NUMBER -> new BigDecimal(text).stripTrailingZeros().toPlainString();
      case FLOATING -> Double.valueOf(text.replace("inf", "Infinity").replace("nan", "NaN")) + "";
      case DATE, MICROSECONDS, TEXT, BYTES -> text;
    };
  }

  /** Both dialects read this alike, but for the hash. */
  private String hexOf(String bytes, String hash) {
    return whole
        ? "hex(" + bytes + ")"
        : "if(length(%1$s) > %2$s, concat(hex(substring(%1$s, 1, %3$s)), ':', length(%1$s), ':', %4$s), hex(%1$s))"
            .formatted(bytes, LONG_VALUE, SHOWN_BYTES, hash.formatted(bytes));
  }
}
