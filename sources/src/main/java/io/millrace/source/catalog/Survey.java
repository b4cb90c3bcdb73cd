package io.millrace.source.catalog;

import static java.util.stream.Collectors.toCollection;

import io.millrace.model.Finding;
import io.millrace.model.TableLayout;
import io.millrace.source.SourceSettings;
import io.millrace.source.vtgate.Vtgate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A live keyspace, seen through a source's settings.
 *
 * @param tables the selected tables on which all shards agree; findings may refuse some
 * @param unsettled the selected tables on which shards differ, and how
 * @param wanted every table that is to be read, refused or not
 * @param existing the name of every table, selected or not
 */
public record Survey(
    String keyspace,
    List<String> shards,
    Map<String, SourceTable> tables,
    Map<String, String> unsettled,
    Map<String, Long> estimatedRows,
    Set<String> wanted,
    Set<String> existing,
    List<Finding> findings) {

  public static final String TABLE_NOT_ADOPTED = "table-not-adopted";
  public static final String COLUMN_NOT_ADOPTED = "column-not-adopted";

  public static Survey of(Vtgate vtgate, SourceSettings settings, Memory memory) {
    return new Surveyor(vtgate, settings, memory).survey();
  }

  /** What a first start would make of these tables in one shard. No I/O. */
  public static Survey ofDefinitions(SourceSettings settings, List<TableDefinition> definitions) {
    Set<String> existing =
        definitions.stream().map(TableDefinition::name).collect(toCollection(TreeSet::new));
    List<Finding> findings = new ArrayList<>(Surveyor.checkNames(settings, existing, Set.of()));
    Map<String, SourceTable> tables = new TreeMap<>();
    for (TableDefinition table : definitions) {
      String name = table.name();
      if (settings.entryOf(name, List.of()).isPresent()
          || (settings.otherTables() && !settings.excludes(name))) {
        TableResolver.Resolution resolution =
            TableResolver.resolve(
                table,
                ColumnChoice.first(table, List.of()),
                settings.selectionOf(name, List.of()),
                new Placement.Together());
        tables.put(name, resolution.table());
        findings.addAll(resolution.findings());
      }
    }
    return new Survey(
        settings.keyspace(),
        List.of(),
        tables,
        Map.of(),
        Map.of(),
        tables.keySet(),
        existing,
        findings);
  }

  /** The tables that are not read. Nothing is known of their columns. */
  public List<TableLayout> leftOut() {
    return existing.stream()
        .filter(name -> !wanted.contains(name))
        .map(name -> new TableLayout(keyspace, name, List.of(), List.of()))
        .toList();
  }

  public List<TableLayout> layouts() {
    return tables.values().stream().map(table -> table.layout(keyspace)).toList();
  }
}
