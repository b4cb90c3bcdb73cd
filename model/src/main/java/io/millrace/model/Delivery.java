package io.millrace.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How {@link Records} fill one of the user's tables.
 *
 * @param columns those that some record feeds, as they were when the rules last saw them
 * @param shapes per kind of record, what it has for each of the columns
 * @param schemas whether the sink connector got records with their schemas, which decides what a
 *     null and a time without a zone become
 * @param zone ClickHouse's own time zone
 */
public record Delivery(
    String database,
    String table,
    List<Slot> columns,
    List<List<Feed>> shapes,
    boolean schemas,
    String zone) {

  /**
   * @param type as ClickHouse prints it
   * @param defaultExpression null if it has none
   * @param timeFormat the pattern of the times that arrive as text; null for ISO's or MySQL's
   */
  public record Slot(
      String name, String type, @Nullable String defaultExpression, @Nullable String timeFormat) {}

  /**
   * One value, or one feed per element of a tuple, or nothing.
   *
   * @param type of the value
   */
  public record Feed(@Nullable FieldType type, List<Feed> elements) {
    public static final Feed NOTHING = new Feed(null, List.of());
  }
}
