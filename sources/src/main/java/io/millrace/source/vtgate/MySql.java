package io.millrace.source.vtgate;

/** Writes names and text into MySQL statements, so that they stay names and text. */
public final class MySql {
  private MySql() {}

  public static String name(String identifier) {
    return "`" + identifier.replace("`", "``") + "`";
  }

  /** vtgate reads backslash escapes whatever the server's SQL mode. */
  public static String text(String value) {
    return "'" + value.replace("\\", "\\\\").replace("'", "''") + "'";
  }
}
