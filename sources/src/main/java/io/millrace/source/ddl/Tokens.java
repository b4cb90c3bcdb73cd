package io.millrace.source.ddl;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A cursor over the tokens of a MySQL statement. Comments are skipped, unless MySQL runs them. */
final class Tokens {
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\G(?:(?<skip>\\s++|/\\*!\\d{0,6}+|\\*/|/\\*.*?\\*/|(?:#|--\\s)[^\\n]*+|;)"
              + "|(?<name>`(?:[^`]++|``)*+`)"
              + "|(?<text>'(?:[^'\\\\]++|\\\\.|'')*+'|\"(?:[^\"\\\\]++|\\\\.|\"\")*+\")"
              + "|(?<word>\\d++\\.\\d++(?:[eE][-+]?\\d++)?|[\\w$\\x{80}-\\x{FFFF}]++)"
              + "|.)",
          Pattern.DOTALL);

  /** What is not on the reader's list of forms that it understands. */
  static final class Unknown extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private enum Kind {
    WORD,
    NAME,
    TEXT,
    SIGN
  }

  private record Token(Kind kind, String value) {
    boolean is(String keyword) {
      return (kind == Kind.WORD || kind == Kind.SIGN) && value.equalsIgnoreCase(keyword);
    }
  }

  private final List<Token> tokens;
  private int at;

  private Tokens(List<Token> tokens) {
    this.tokens = tokens;
  }

  static Tokens of(String statement) {
    List<Token> tokens = new ArrayList<>();
    for (Matcher found = TOKEN.matcher(statement); found.find(); ) {
      String raw = found.group();
      if (found.group("name") != null) {
        tokens.add(new Token(Kind.NAME, raw.substring(1, raw.length() - 1).replace("``", "`")));
      } else if (found.group("text") != null) {
        tokens.add(new Token(Kind.TEXT, unquoted(raw)));
      } else if (found.group("skip") == null) {
        tokens.add(new Token(found.group("word") != null ? Kind.WORD : Kind.SIGN, raw));
      }
    }
    return new Tokens(tokens);
  }

  boolean atEnd() {
    return at == tokens.size();
  }

  /** Whether one of these phrases, each of keywords with spaces between them, comes next. */
  boolean sees(String... phrases) {
    int start = at;
    boolean seen = accept(phrases);
    at = start;
    return seen;
  }

  /** Moves past the first of these phrases that comes next. */
  boolean accept(String... phrases) {
    for (String phrase : phrases) {
      String[] words = phrase.split(" ");
      int matched = 0;
      while (matched < words.length
          && at + matched < tokens.size()
          && tokens.get(at + matched).is(words[matched])) {
        matched++;
      }
      if (matched == words.length) {
        at += matched;
        return true;
      }
    }
    return false;
  }

  void expect(String... phrases) {
    if (!accept(phrases)) {
      throw new Unknown();
    }
  }

  /** Whether a keyword is anywhere ahead. */
  boolean mentions(String keyword) {
    return tokens.subList(at, tokens.size()).stream().anyMatch(token -> token.is(keyword));
  }

  /** Every word and name that is ahead. */
  List<String> names() {
    return tokens.subList(at, tokens.size()).stream()
        .filter(token -> token.kind == Kind.WORD || token.kind == Kind.NAME)
        .map(Token::value)
        .toList();
  }

  boolean seesText() {
    return !atEnd() && tokens.get(at).kind == Kind.TEXT;
  }

  /** A word, a quoted name or a string. */
  String value() {
    if (atEnd() || tokens.get(at).kind == Kind.SIGN) {
      throw new Unknown();
    }
    return tokens.get(at++).value;
  }

  String lowerCaseValue() {
    return value().toLowerCase(Locale.ROOT);
  }

  /** Without its database: Vitess passes on only statements that concern this one. */
  String tableName() {
    String name = value();
    return accept(".") ? value() : name;
  }

  /** Moves past a pair of brackets, and returns what is in them. */
  Tokens bracketed() {
    expect("(");
    int start = at;
    for (int depth = 1; depth > 0; at++) {
      if (atEnd()) {
        throw new Unknown();
      }
      depth += nesting(tokens.get(at));
    }
    return new Tokens(tokens.subList(start, at - 1));
  }

  /** Takes all that is ahead, cut at the commas that are in no brackets. */
  List<Tokens> items() {
    List<Tokens> items = new ArrayList<>();
    int start = at;
    for (int depth = 0; !atEnd(); at++) {
      depth += nesting(tokens.get(at));
      if (depth == 0 && tokens.get(at).is(",")) {
        items.add(new Tokens(tokens.subList(start, at)));
        start = at + 1;
      }
    }
    items.add(new Tokens(tokens.subList(start, at)));
    return items;
  }

  private static int nesting(Token token) {
    return token.is("(") ? 1 : token.is(")") ? -1 : 0;
  }

  private static String unquoted(String raw) {
    StringBuilder text = new StringBuilder();
    for (int index = 1; index < raw.length() - 1; index++) {
      char next = raw.charAt(index);
      if (next == '\\') {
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
