package io.millrace.model;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * The selected columns of a source table, in the order in which rows hold them.
 *
 * @param key the columns that identify a row across all shards; empty if the table has none
 */
public record TableLayout(
    String keyspace, String table, List<Column> columns, List<String> key, LayoutHistory history)
    implements Serializable {

  public TableLayout {
    columns = List.copyOf(columns);
    key = List.copyOf(key);
    List<String> names = columns.stream().map(Column::name).toList();
    if (!names.containsAll(key)) {
      throw new IllegalArgumentException("the key " + key + " of " + table + " is not in " + names);
    }
  }

  public TableLayout(String keyspace, String table, List<Column> columns, List<String> key) {
    this(keyspace, table, columns, key, LayoutHistory.NONE);
  }

  /** A table that no longer exists has a layout without columns. */
  public boolean isDropped() {
    return columns.isEmpty();
  }

  public List<String> columnNames() {
    return columns.stream().map(Column::name).toList();
  }

  /** Finds a column as MySQL does, whatever the letter case. */
  public Optional<Column> find(String name) {
    return columns.stream().filter(column -> column.isNamed(name)).findFirst();
  }

  public int indexOf(String name) {
    int index = columnNames().indexOf(name);
    if (index < 0) {
      throw new IllegalArgumentException(table + " has no selected column " + name);
    }
    return index;
  }
}
