package io.millrace.model.sql;

import io.millrace.model.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A cursor over the tokens of a statement, or of a part of one. Comments are skipped. */
public final class Tokens {
  /** What is not on the reader's list of forms that it understands. */
  public static final class Unknown extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final String source;
  private final List<Token> tokens;
  private int at;

  private Tokens(String source, List<Token> tokens) {
    this.source = source;
    this.tokens = tokens;
  }

  /** One statement. */
  public static Tokens of(String statement, Dialect dialect) {
    List<Token> tokens = Token.scan(statement, dialect, dialect.token);
    tokens.removeIf(token -> token.is(";"));
    return new Tokens(statement, tokens);
  }

  /** The statements of a script that are not empty. */
  public static List<Tokens> statements(String script, Dialect dialect) {
    List<Token> tokens = Token.scan(script, dialect, dialect.scriptToken);
    List<Tokens> statements = new ArrayList<>();
    int start = 0;
    for (int end = 0; end <= tokens.size(); end++) {
      if (end == tokens.size() || tokens.get(end).is(";")) {
        if (end > start) {
          statements.add(new Tokens(script, tokens.subList(start, end)));
        }
        start = end + 1;
      }
    }
    return statements;
  }

  public boolean atEnd() {
    return at == tokens.size();
  }

  /** The line of the next token, or else of the last. */
  public int line() {
    return tokens.isEmpty() ? 1 : tokens.get(Math.min(at, tokens.size() - 1)).line();
  }

  /** What is ahead, as it was written. */
  public String text() {
    return atEnd()
        ? ""
        : source.substring(tokens.get(at).start(), tokens.get(tokens.size() - 1).end());
  }

  /** Whether one of these phrases, each of keywords with spaces between them, comes next. */
  public boolean sees(String... phrases) {
    int start = at;
    boolean seen = accept(phrases);
    at = start;
    return seen;
  }

  /** Moves past the first of these phrases that comes next. */
  public boolean accept(String... phrases) {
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

  public void expect(String... phrases) {
    if (!accept(phrases)) {
      throw new Unknown();
    }
  }

  /** Whether a keyword is anywhere ahead. */
  public boolean mentions(String keyword) {
    return tokens.subList(at, tokens.size()).stream().anyMatch(token -> token.is(keyword));
  }

  /** Every word and name that is ahead. */
  public List<String> names() {
    return tokens.subList(at, tokens.size()).stream()
        .filter(token -> token.kind() == Kind.WORD || token.kind() == Kind.NAME)
        .map(Token::value)
        .toList();
  }

  /** The same, with the parts of a dotted name joined. */
  public List<String> paths() {
    List<String> paths = new ArrayList<>();
    for (int index = at; index < tokens.size(); index++) {
      Token token = tokens.get(index);
      if (token.kind() == Kind.WORD || token.kind() == Kind.NAME) {
        boolean continues = index > at && tokens.get(index - 1).is(".") && !paths.isEmpty();
        paths.add(continues ? paths.remove(paths.size() - 1) + "." + token.value() : token.value());
      }
    }
    return paths;
  }

  public boolean seesText() {
    return !atEnd() && tokens.get(at).kind() == Kind.TEXT;
  }

  /** Whether a word or a quoted name comes next. */
  public boolean seesName() {
    return !atEnd() && (tokens.get(at).kind() == Kind.WORD || tokens.get(at).kind() == Kind.NAME);
  }

  /** A word, a quoted name or a string. */
  public String value() {
    if (atEnd() || tokens.get(at).kind() == Kind.SIGN) {
      throw new Unknown();
    }
    return tokens.get(at++).value();
  }

  public String lowerCaseValue() {
    return value().toLowerCase(Locale.ROOT);
  }

  /** The parts of a name with dots. */
  public List<String> path() {
    List<String> parts = new ArrayList<>(List.of(value()));
    while (sees(".") && !sees(". *")) {
      at++;
      parts.add(value());
    }
    return parts;
  }

  /** Without its database. */
  public String tableName() {
    List<String> parts = path();
    return parts.get(parts.size() - 1);
  }

  /** Moves past one token, or past a pair of brackets. */
  public void skip() {
    int depth = 0;
    do {
      if (atEnd()) {
        throw new Unknown();
      }
      depth += tokens.get(at++).nesting();
    } while (depth > 0);
  }

  /** Moves past a pair of brackets, and returns what is in them. */
  public Tokens bracketed() {
    if (!sees("(")) {
      throw new Unknown();
    }
    int start = at + 1;
    skip();
    return new Tokens(source, tokens.subList(start, at - 1));
  }

  /** Takes what comes before the first of these phrases that is in no brackets, or else all. */
  public Tokens until(String... phrases) {
    int start = at;
    while (!atEnd() && !sees(phrases)) {
      skip();
    }
    return new Tokens(source, tokens.subList(start, at));
  }

  /** Takes all that is ahead, cut at the commas that are in no brackets. */
  public List<Tokens> items() {
    List<Tokens> items = new ArrayList<>();
    do {
      items.add(until(","));
    } while (accept(","));
    return items;
  }
}
