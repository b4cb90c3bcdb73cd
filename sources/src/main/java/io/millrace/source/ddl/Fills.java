package io.millrace.source.ddl;

import io.millrace.model.ColumnType;
import io.millrace.model.ColumnType.Kind;
import io.millrace.model.LayoutHistory.Fill;
import io.millrace.source.ddl.ColumnSpec.Literal;
import java.util.Optional;

/** The value that existing rows get in an added column, where that is certain from the text. */
final class Fills {
  private static final String DATE = "(19|2[0-2])\\d\\d-(0[1-9]|1[0-2])-(0[1-9]|1\\d|2[0-8])";
  private static final String MINUTES = ":[0-5]\\d:[0-5]\\d";

  private Fills() {}

  /** Empty if the rows must be copied to find out. */
  static Optional<Fill> of(ColumnSpec spec, ColumnType type) {
    if (spec.computed() || spec.computedDefault()) {
      return Optional.empty();
    }
    Literal literal = spec.literal();
    if (literal != null) {
      return isStoredAsWritten(literal, type)
          ? Optional.of(new Fill(literal.text()))
          : Optional.empty();
    }
    return spec.nullable() ? Optional.of(new Fill(null)) : implicit(type).map(Fill::new);
  }

  /** A zero date is copied instead, so that the column's policy applies to it. */
  private static Optional<String> implicit(ColumnType type) {
    return switch (type.kind()) {
      case INTEGER, DECIMAL, FLOAT, DOUBLE, BIT, YEAR -> Optional.of("0");
      case TIME -> Optional.of("00:00:00");
      case TEXT, SET -> Optional.of("");
      case BINARY ->
          Optional.of(type.name().equals("binary") ? "\0".repeat(type.sizes().get(0)) : "");
      case ENUM -> Optional.of(type.labels().get(0));
      case JSON -> Optional.of("null");
      case DATE, DATETIME, TIMESTAMP, SPATIAL, UNKNOWN -> Optional.empty();
    };
  }

  /** MySQL rounds, trims, pads and converts other constants, some by the session's settings. */
  private static boolean isStoredAsWritten(Literal literal, ColumnType type) {
    String text = literal.text();
    Kind kind = type.kind();
    return switch (kind) {
      case INTEGER -> text.matches("0|-?[1-9]\\d*");
      case BIT -> !literal.quoted() && text.matches("0|[1-9]\\d*");
      case YEAR -> text.matches("[12]\\d{3}");
      case DECIMAL -> text.matches("-?\\d+" + fraction(type.sizes().get(1)));
      case FLOAT, DOUBLE ->
          type.sizes().isEmpty() && text.matches("(?!-0[.0]*$)-?\\d{1,9}" + fraction(6));
      case DATE -> text.matches(DATE);
      case DATETIME ->
          text.matches(DATE + " ([01]\\d|2[0-3])" + MINUTES + fraction(type.fractionDigits()));
      case TIME -> text.matches("\\d\\d" + MINUTES + fraction(type.fractionDigits()));
      case TEXT -> literal.quoted() && isPlain(text, type) && !text.endsWith(" ");
      case BINARY -> literal.quoted() && isPlain(text, type) && !type.name().equals("binary");
      case ENUM, SET ->
          literal.quoted()
              && (type.labels().contains(text) || (kind == Kind.SET && text.isEmpty()));
      case TIMESTAMP, JSON, SPATIAL, UNKNOWN -> false;
    };
  }

  private static String fraction(int digits) {
    return digits == 0 ? "" : "(\\.\\d{1," + digits + "})?";
  }

  /**
   * Beyond ASCII, the value depends on a session's character set, which the stream does not give.
   */
  private static boolean isPlain(String text, ColumnType type) {
    return text.matches("[ -\\[\\]-~]*") && !"swe7".equals(type.charset());
  }
}
