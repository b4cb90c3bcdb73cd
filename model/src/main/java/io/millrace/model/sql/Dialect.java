package io.millrace.model.sql;

import java.util.regex.Pattern;

/** How a database writes names, text and comments. */
public enum Dialect {
  /** What stands in a versioned comment is run, and so is read. */
  MYSQL(
      "/\\*!\\d{0,6}+|\\*/|(?:#|--(?!\\S))[^\\n]*+",
      // Migration tools take "--" for a comment with no space after it too, but a--1 is arithmetic.
      "(?<![\\w)`])--[^\\n]*+",
      "`(?:[^`]++|``)*+`",
      "'(?:[^'\\\\]++|\\\\.|'')*+'|\"(?:[^\"\\\\]++|\\\\.|\"\")*+\""),
  POSTGRES(
      "--[^\\n]*+|(?<![^\\n])\\\\[^\\n]*+",
      // The rows of a dump follow their COPY, up to a line of "\.".
      "\\\\?(?i:copy\\s[^;]*?\\sfrom\\s+stdin)\\b.*?(?:\\n\\\\\\.|\\z)",
      "\"(?:[^\"]++|\"\")*+\"",
      "[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'(?:[^']++|'')*+'|(?<tag>\\$\\w*+\\$).*?\\k<tag>"),
  CLICKHOUSE(
      "(?:--|#[ !]|//)[^\\n]*+",
      "(?!)",
      "`(?:[^`\\\\]++|\\\\.|``)*+`|\"(?:[^\"\\\\]++|\\\\.|\"\")*+\"",
      "'(?:[^'\\\\]++|\\\\.|'')*+'");

  final Pattern token;

  /** For a file, which a client or a migration tool reads before the server does. */
  final Pattern scriptToken;

  Dialect(String comment, String skippedInScripts, String name, String text) {
    token = tokenOf(comment, name, text);
    scriptToken = tokenOf(skippedInScripts + "|" + comment, name, text);
  }

  private static Pattern tokenOf(String comment, String name, String text) {
    return Pattern.compile(
        "\\G(?:(?<skip>\\s++|"
            + comment
            + "|/\\*.*?\\*/)|(?<name>"
            + name
            + ")|(?<text>"
            + text
            + ")"
            + "|(?<word>\\d++\\.\\d++(?:[eE][-+]?\\d++)?|[\\w$\\x{80}-\\x{FFFF}]++)|.)",
        Pattern.DOTALL);
  }
}
