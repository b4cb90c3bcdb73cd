package io.millrace.source.catalog;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.LayoutHistory;
import io.millrace.model.LayoutHistory.Fill;
import io.millrace.model.Lineage;
import io.millrace.model.Mode;
import io.millrace.model.TableLayout;
import io.millrace.source.SourceSettings;
import io.millrace.source.TableSelection;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A table at one position, and how it is read.
 *
 * @param planned the selection when the generation began
 * @param key the columns that identify a row across all shards
 * @param reference whether every shard has every row, so that one is enough
 * @param labels the true labels of the ENUM and SET columns that MySQL shows wrongly
 * @param added see {@link LayoutHistory}
 * @param dropped see {@link LayoutHistory}
 */
public record SourceTable(
    TableDefinition definition,
    TableSelection planned,
    List<String> key,
    boolean reference,
    Map<String, List<String>> labels,
    Lineage lineage,
    Map<String, Fill> added,
    List<String> dropped)
    implements Serializable {

  public String name() {
    return definition.name();
  }

  public Mode mode() {
    return planned.mode();
  }

  /** The names of the columns that are requested, in the table's order. */
  public List<String> selected() {
    return lineage.selected();
  }

  public List<Column> selectedColumns() {
    Set<String> selected = Set.copyOf(selected());
    return definition.columns().stream()
        .filter(column -> selected.contains(column.name()))
        .toList();
  }

  /** Vitess's own copies, for an online DDL or a reshard, round them to six digits. */
  public boolean hasFloats() {
    return selectedColumns().stream()
        .anyMatch(column -> column.type().kind() == ColumnType.Kind.FLOAT);
  }

  public TableLayout layout(String keyspace) {
    Map<String, List<String>> formerNames = new TreeMap<>();
    lineage.columns().stream()
        .filter(trait -> trait.selected() && !trait.formerNames().isEmpty())
        .forEach(trait -> formerNames.put(trait.name(), trait.formerNames()));
    List<String> leftOut =
        lineage.columns().stream()
            .filter(trait -> !trait.selected())
            .map(Lineage.Trait::name)
            .toList();
    LayoutHistory history =
        new LayoutHistory(lineage.formerTables(), formerNames, added, dropped, leftOut);
    return new TableLayout(keyspace, name(), selectedColumns(), key, history);
  }

  public List<String> shardsOf(List<String> keyspaceShards) {
    return reference ? keyspaceShards.subList(0, 1) : keyspaceShards;
  }

  /**
   * With the columns that the settings choose now. Only a table in connect mode follows them in
   * place.
   */
  public SourceTable reselected(SourceSettings settings) {
    Lineage next = reselected(lineage, settings);
    return new SourceTable(definition, planned, key, reference, labels, next, added, dropped);
  }

  /** The same for one of this table's later lineages. */
  public Lineage reselected(Lineage later, SourceSettings settings) {
    TableSelection selection = settings.selectionOf(name(), later.formerTables());
    return mode() == Mode.CONNECT ? ColumnChoice.apply(later, selection, key) : later;
  }

  public SourceTable renamedTo(String next) {
    Lineage moved =
        new Lineage(
            lineage.changes() + 1,
            lineage.columns(),
            lineage.dropped(),
            lineage.formerTables(),
            next);
    return new SourceTable(definition, planned, key, reference, labels, moved, added, dropped);
  }
}
