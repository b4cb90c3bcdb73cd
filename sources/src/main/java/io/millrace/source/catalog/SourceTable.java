package io.millrace.source.catalog;

import io.millrace.model.Column;
import io.millrace.model.Mode;
import io.millrace.model.TableLayout;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * A table, and how it is read.
 *
 * @param selected the names of the columns that are requested, in the table's order
 * @param key the columns that identify a row across all shards
 * @param reference whether every shard has every row, so that one is enough
 * @param labels the true labels of the ENUM and SET columns that MySQL shows wrongly
 */
public record SourceTable(
    TableDefinition definition,
    Mode mode,
    List<String> selected,
    List<String> key,
    boolean reference,
    Map<String, List<String>> labels)
    implements Serializable {

  public String name() {
    return definition.name();
  }

  public List<Column> selectedColumns() {
    return definition.columns().stream()
        .filter(column -> selected.contains(column.name()))
        .toList();
  }

  public TableLayout layout(String keyspace) {
    return new TableLayout(keyspace, name(), selectedColumns(), key);
  }

  public List<String> shardsOf(List<String> keyspaceShards) {
    return reference ? keyspaceShards.subList(0, 1) : keyspaceShards;
  }

  /** Whether the rows read for one are the rows that would be read for the other. */
  public boolean readsLike(SourceTable other) {
    return definition.differenceTo(other.definition).isEmpty()
        && equals(
            new SourceTable(
                definition, other.mode, other.selected, other.key, other.reference, other.labels));
  }
}
