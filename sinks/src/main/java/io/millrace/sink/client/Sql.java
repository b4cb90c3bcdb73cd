package io.millrace.sink.client;

import static java.util.stream.Collectors.joining;

import java.util.Collection;

/** Writes names and text into ClickHouse statements, so that they stay names and text. */
public final class Sql {
  private Sql() {}

  public static String name(String identifier) {
    return quote(identifier, "`");
  }

  public static String names(Collection<String> identifiers) {
    return identifiers.stream().map(Sql::name).collect(joining(", "));
  }

  public static String table(String database, String table) {
    return name(database) + "." + name(table);
  }

  public static String text(String value) {
    return quote(value, "'");
  }

  private static String quote(String value, String mark) {
    return mark + value.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark;
  }
}
