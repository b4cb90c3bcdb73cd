package io.millrace.check.schema;

import io.millrace.model.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A part of a view's WHERE that compares one column with constants.
 *
 * @param among whether a row passes if its value is one of them, or if it is none
 */
public record RowTest(String column, boolean among, List<String> values) {
  /** The tests that every row must pass. What has another form is left out. */
  static List<RowTest> in(Tokens condition, UnaryOperator<String> unqualified) {
    List<Tokens> parts = new ArrayList<>();
    while (!condition.atEnd()) {
      parts.add(condition.until("and", "or"));
      if (condition.sees("or")) {
        return List.of();
      }
      condition.accept("and");
    }
    return parts.stream().flatMap(part -> read(part, unqualified).stream()).toList();
  }

  /** Whether a row with this value passes. */
  public boolean passes(Object value) {
    return among == withNumber(value.toString()).anyMatch(values::contains);
  }

  /** A Bool column holds the text "true" as 1. */
  private static Stream<String> withNumber(String value) {
    return switch (value) {
      case "true", "1" -> Stream.of("true", "1");
      case "false", "0" -> Stream.of("false", "0");
      default -> Stream.of(value);
    };
  }

  private static List<RowTest> read(Tokens part, UnaryOperator<String> unqualified) {
    try {
      if (part.sees("(")) {
        Tokens inner = part.bracketed();
        return part.atEnd() ? in(inner, unqualified) : List.of();
      }
      boolean negated = part.accept("not");
      String column = unqualified.apply(String.join(".", part.path()));
      if (part.atEnd()) {
        return List.of(new RowTest(column, negated, List.of("0")));
      }
      boolean among = part.accept("= =", "=", "in");
      if (!among) {
        part.expect("! =", "< >", "not in");
      }
      List<String> values = new ArrayList<>();
      for (Tokens item : part.sees("(") ? part.bracketed().items() : List.of(part)) {
        if (!item.seesText() && !item.text().matches("(?i)\\d+|true|false")) {
          return List.of();
        }
        values.add(item.seesText() ? item.value() : item.lowerCaseValue());
        if (!item.atEnd()) {
          return List.of();
        }
      }
      return part.atEnd() ? List.of(new RowTest(column, among != negated, values)) : List.of();
    } catch (Tokens.Unknown otherForm) {
      return List.of();
    }
  }
}
