package io.millrace.model;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a layout came to be, which is all that a sink needs to follow it in place. It describes a
 * state and not a step, so shards can be at different points, and a replay changes nothing. Within
 * a generation no name is ever given to a second column.
 *
 * @param formerTables the table's earlier names, the latest last
 * @param formerNames per column that was renamed, its earlier names, the latest last
 * @param added the columns added in this generation, with the value that older rows have there
 * @param dropped the columns dropped in this generation
 * @param leftOut the names of the table's columns that are not selected
 */
public record LayoutHistory(
    List<String> formerTables,
    Map<String, List<String>> formerNames,
    Map<String, Fill> added,
    List<String> dropped,
    List<String> leftOut)
    implements Serializable {
  public static final LayoutHistory NONE =
      new LayoutHistory(List.of(), Map.of(), Map.of(), List.of(), List.of());

  /**
   * @param text as MySQL prints the value, a BIT as a number; null for NULL
   */
  public record Fill(@Nullable String text) implements Serializable {}

  public List<String> formerNamesOf(String column) {
    return formerNames.getOrDefault(column, List.of());
  }
}
