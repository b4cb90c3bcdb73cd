package io.millrace.source.ddl;

import static java.util.stream.Collectors.joining;

import io.millrace.model.ColumnType;
import io.millrace.model.sql.Tokens;
import io.millrace.source.ddl.ColumnSpec.Literal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a column's definition. Any word that it does not know makes it give up. */
final class ColumnReader {
  private static final Map<String, String> SYNONYMS =
      Map.of(
          "integer", "int",
          "dec", "decimal",
          "numeric", "decimal",
          "fixed", "decimal",
          "real", "double",
          "character", "char",
          "geometrycollection", "geomcollection");

  private final Tokens tokens;
  private @Nullable String charset;
  private boolean nullable = true;
  private @Nullable Literal literal;
  private boolean computedDefault;
  private boolean computed;
  private @Nullable String after;

  private ColumnReader(Tokens tokens) {
    this.tokens = tokens;
  }

  static ColumnSpec read(String name, Tokens tokens) {
    ColumnReader reader = new ColumnReader(tokens);
    String declaration = reader.type();
    while (!tokens.atEnd()) {
      reader.attribute();
    }
    return new ColumnSpec(
        name,
        declaration,
        reader.charset,
        reader.nullable,
        reader.literal,
        reader.computedDefault,
        reader.computed,
        reader.after);
  }

  /** The character set of a character set's or a collation's name. */
  static String charsetOf(String name) {
    String charset = name.split("_")[0];
    if (charset.equals("binary") || charset.equals("default")) {
      throw new Tokens.Unknown();
    }
    return charset.equals("utf8") ? "utf8mb3" : charset;
  }

  private String type() {
    String typed = tokens.lowerCaseValue();
    String name = SYNONYMS.getOrDefault(typed, typed);
    tokens.accept("precision");
    List<String> arguments =
        tokens.sees("(")
            ? tokens.bracketed().items().stream().map(Tokens::value).toList()
            : List.of();
    tokens.accept("signed");
    boolean unsigned = tokens.accept("unsigned");
    if (name.equals("bool") || name.equals("boolean")) {
      return "tinyint(1)";
    }
    return name + brackets(name, arguments, unsigned) + (unsigned ? " unsigned" : "");
  }

  private static String brackets(String name, List<String> arguments, boolean unsigned) {
    String given = arguments.isEmpty() ? "" : "(" + String.join(",", arguments) + ")";
    return switch (new ColumnType(name, null).kind()) {
      case INTEGER -> name.equals("tinyint") && given.equals("(1)") && !unsigned ? given : "";
      case YEAR -> "";
      case DECIMAL ->
          arguments.size() == 2 ? given : "(" + (given.isEmpty() ? "10" : arguments.get(0)) + ",0)";
      case DATETIME, TIMESTAMP, TIME -> given.equals("(0)") ? "" : given;
      case FLOAT, DOUBLE -> only(arguments.size() != 1, given);
      case BIT -> given.isEmpty() ? "(1)" : given;
      case TEXT, BINARY ->
          name.endsWith("char") || name.endsWith("binary")
              ? (given.isEmpty() ? "(1)" : given)
              : only(given.isEmpty(), "");
      case ENUM, SET -> arguments.stream().map(ColumnReader::label).collect(joining(",", "(", ")"));
      case DATE, JSON, SPATIAL -> "";
      case UNKNOWN -> throw new Tokens.Unknown();
    };
  }

  private static String label(String label) {
    // How MySQL shows other characters depends on the character sets of session and column.
    return only(
        label.matches("[ -\\[\\]-~]*"), "'" + label.stripTrailing().replace("'", "''") + "'");
  }

  private static String only(boolean understood, String result) {
    if (!understood) {
      throw new Tokens.Unknown();
    }
    return result;
  }

  private void attribute() {
    if (tokens.accept("not null")) {
      nullable = false;
    } else if (tokens.accept("character set", "charset", "collate")) {
      charset = charsetOf(tokens.lowerCaseValue());
    } else if (tokens.accept("default")) {
      defaultValue();
    } else if (tokens.accept("generated always as", "as")) {
      tokens.bracketed();
      computed = true;
    } else if (tokens.accept("auto_increment")) {
      computed = true;
      nullable = false;
    } else if (tokens.accept("on update")) {
      // An online DDL stamps the rows that change while it runs.
      skipCall();
      computedDefault = true;
    } else if (tokens.accept("comment", "srid", "column_format", "storage")) {
      tokens.value();
    } else if (tokens.accept("first")) {
      after = "";
    } else if (tokens.accept("after")) {
      after = tokens.value();
    } else {
      tokens.expect("null", "virtual", "stored", "visible", "invisible", "unique key", "unique");
    }
  }

  private void defaultValue() {
    if (tokens.accept("null")) {
      literal = null;
    } else if (tokens.sees("(")) {
      tokens.bracketed();
      computedDefault = true;
    } else if (tokens.sees("current_timestamp", "now", "localtime", "localtimestamp")) {
      skipCall();
      computedDefault = true;
    } else if (tokens.sees("true", "false")) {
      literal = new Literal(tokens.lowerCaseValue().equals("true") ? "1" : "0", false);
    } else if (tokens.accept("b")) {
      literal = new Literal(new BigInteger("0" + tokens.value(), 2).toString(), false);
    } else if (tokens.seesText()) {
      literal = new Literal(tokens.value(), true);
    } else {
      String number = (tokens.accept("-") ? "-" : "") + tokens.value();
      literal =
          new Literal(
              number.matches("0b[01]+")
                  ? new BigInteger(number.substring(2), 2).toString()
                  : number,
              false);
    }
  }

  private void skipCall() {
    tokens.value();
    if (tokens.sees("(")) {
      tokens.bracketed();
    }
  }
}
