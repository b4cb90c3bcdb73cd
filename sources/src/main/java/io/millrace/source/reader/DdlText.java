package io.millrace.source.reader;

import java.util.regex.Pattern;

/** Tells which tables a DDL statement may have rewritten. It errs towards yes. */
final class DdlText {
  private static final Pattern CHANGES_TABLES =
      Pattern.compile("(?is)\\bTRUNCATE\\b|\\b(ALTER|RENAME|DROP)\\b.*\\bTABLES?\\b");

  private DdlText() {}

  static boolean mayRewrite(String statement, String table) {
    String name = Pattern.quote(table) + "|" + Pattern.quote(table.replace("`", "``"));
    return CHANGES_TABLES.matcher(statement).find()
        && Pattern.compile("(?iU)(?<![\\w$])(" + name + ")(?![\\w$])").matcher(statement).find();
  }
}
