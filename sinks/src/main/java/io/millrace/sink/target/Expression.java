package io.millrace.sink.target;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A user's ClickHouse expression, known to be nothing more: its brackets and quotes are closed, and
 * it has no comment, semicolon or subquery. In brackets it cannot change the statement around it.
 *
 * @param identifiers the words in it that may name a column
 */
record Expression(String sql, List<String> identifiers) {
  private static final int MAX_LENGTH = 4096;
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\G\\s*+(?:(?<word>[A-Za-z_][A-Za-z0-9_]*+)(?<call>(?=\\s*\\())?"
              + "|(?<quoted>`(?:[^`\\\\]++|\\\\.|``)*+`|\"(?:[^\"\\\\]++|\\\\.|\"\")*+\")"
              + "|'(?:[^'\\\\]++|\\\\.|'')*+'"
              + "|[0-9][A-Za-z0-9_.]*+"
              + "|(?!--|/\\*|//)(?<sign>[-+*/%<>=!|?:.,()\\[\\]]))",
          Pattern.DOTALL);

  /**
   * Reads expressions with commas between them, which may all stand in one pair of brackets.
   *
   * @throws IllegalArgumentException with the reason, if the text is anything else
   */
  static List<Expression> parseList(String typed) {
    String text = typed.strip();
    if (text.length() > MAX_LENGTH) {
      throw new IllegalArgumentException("it is longer than " + MAX_LENGTH + " characters");
    }
    List<Expression> items = new ArrayList<>();
    List<String> identifiers = new ArrayList<>();
    Deque<String> closers = new ArrayDeque<>();
    int itemStart = 0;
    int firstClosed = -1;
    Matcher token = TOKEN.matcher(text);
    for (int at = 0; at < text.length(); at = token.end()) {
      if (!token.find()) {
        throw new IllegalArgumentException("it cannot be read from \"" + text.substring(at) + "\"");
      }
      addIdentifier(token, identifiers);
      String sign = String.valueOf(token.group("sign"));
      switch (sign) {
        case "(" -> closers.push(")");
        case "[" -> closers.push("]");
        case ")", "]" -> {
          if (!sign.equals(closers.poll())) {
            throw new IllegalArgumentException("its brackets do not match");
          }
          firstClosed = firstClosed < 0 && closers.isEmpty() ? token.end() : firstClosed;
        }
        case "," -> {
          if (closers.isEmpty()) {
            items.add(item(text.substring(itemStart, token.end() - 1), identifiers));
            itemStart = token.end();
          }
        }
        default -> {}
      }
    }
    if (!closers.isEmpty()) {
      throw new IllegalArgumentException("its brackets do not match");
    }
    if (text.startsWith("(") && firstClosed == text.length()) {
      return parseList(text.substring(1, text.length() - 1));
    }
    items.add(item(text.substring(itemStart), identifiers));
    return items;
  }

  private static void addIdentifier(Matcher token, List<String> identifiers) {
    String word = token.group("word");
    String quoted = token.group("quoted");
    if (word != null && word.equalsIgnoreCase("select")) {
      throw new IllegalArgumentException("it holds a subquery");
    } else if (word != null && token.group("call") == null) {
      identifiers.add(word);
    } else if (quoted != null) {
      String mark = quoted.substring(0, 1);
      identifiers.add(
          quoted
              .substring(1, quoted.length() - 1)
              .replaceAll("(?s)\\\\(.)|" + mark + "(" + mark + ")", "$1$2"));
    }
  }

  private static Expression item(String sql, List<String> identifiers) {
    if (sql.isBlank()) {
      throw new IllegalArgumentException("a part of it is empty");
    }
    Expression item = new Expression(sql.strip(), List.copyOf(identifiers));
    identifiers.clear();
    return item;
  }
}
