package io.millrace.model.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One piece of SQL.
 *
 * @param value without quotes and escapes
 * @param start its offset in the text
 */
record Token(Kind kind, String value, int start, int end, int line) {
  enum Kind {
    WORD,
    NAME,
    TEXT,
    SIGN
  }

  static List<Token> scan(String text, Dialect dialect, Pattern token) {
    List<Token> tokens = new ArrayList<>();
    int line = 1;
    for (Matcher found = token.matcher(text); found.find(); ) {
      if (found.start("skip") < 0) {
        Kind kind =
            found.start("name") >= 0
                ? Kind.NAME
                : found.start("text") >= 0
                    ? Kind.TEXT
                    : found.start("word") >= 0 ? Kind.WORD : Kind.SIGN;
        tokens.add(
            new Token(
                kind, valueOf(kind, found.group(), dialect), found.start(), found.end(), line));
      }
      for (int at = found.start(); at < found.end(); at++) {
        line += text.charAt(at) == '\n' ? 1 : 0;
      }
    }
    return tokens;
  }

  boolean is(String keyword) {
    return (kind == Kind.WORD || kind == Kind.SIGN) && value.equalsIgnoreCase(keyword);
  }

  int nesting() {
    return kind != Kind.SIGN ? 0 : "([".contains(value) ? 1 : ")]".contains(value) ? -1 : 0;
  }

  private static String valueOf(Kind kind, String raw, Dialect dialect) {
    boolean postgres = dialect == Dialect.POSTGRES;
    return switch (kind) {
      case SIGN -> raw;
      case WORD -> postgres ? raw.toLowerCase(Locale.ROOT) : raw;
      case NAME -> unquoted(raw, dialect == Dialect.CLICKHOUSE);
      case TEXT ->
          switch (raw.charAt(0)) {
            case '$' ->
                raw.substring(raw.indexOf('$', 1) + 1, raw.length() - raw.indexOf('$', 1) - 1);
            case 'e', 'E' -> unquoted(raw.substring(1), true);
            default -> unquoted(raw, !postgres);
          };
    };
  }

  private static String unquoted(String raw, boolean escapes) {
    StringBuilder text = new StringBuilder();
    for (int index = 1; index < raw.length() - 1; index++) {
      char next = raw.charAt(index);
      if (next == '\\' && escapes) {
        next = raw.charAt(++index);
        int control = "0bnrtZ".indexOf(next);
        text.append(next == '%' || next == '_' ? "\\" : "");
        next = control < 0 ? next : "\0\b\n\r\t\u001a".charAt(control);
      } else if (next == raw.charAt(0)) {
        index++;
      }
      text.append(next);
    }
    return text.toString();
  }
}
