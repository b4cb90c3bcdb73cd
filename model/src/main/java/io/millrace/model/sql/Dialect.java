package io.millrace.model.sql;

import java.util.regex.Pattern;

/** How a database writes names, text and comments. */
public enum Dialect {
  /** What stands in a versioned comment is run, and so is read. */
  MYSQL(
      "/\\*!\\d{0,6}+|\\*/|(?:#|--(?!\\S))[^\\n]*+",
      "`(?:[^`]++|``)*+`",
      "'(?:[^'\\\\]++|\\\\.|'')*+'|\"(?:[^\"\\\\]++|\\\\.|\"\")*+\""),
  POSTGRES(
      "--[^\\n]*+|(?<![^\\n])\\\\[^\\n]*+",
      "\"(?:[^\"]++|\"\")*+\"",
      "[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'(?:[^']++|'')*+'|(?<tag>\\$\\w*+\\$).*?\\k<tag>"),
  CLICKHOUSE(
      "(?:--|#[ !]|//)[^\\n]*+",
      "`(?:[^`\\\\]++|\\\\.|``)*+`|\"(?:[^\"\\\\]++|\\\\.|\"\")*+\"",
      "'(?:[^'\\\\]++|\\\\.|'')*+'");

  final Pattern token;

  Dialect(String comment, String name, String text) {
    token =
        Pattern.compile(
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
