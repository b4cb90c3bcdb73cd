package io.millrace.source.catalog;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.Finding;
import io.millrace.model.Mode;
import io.millrace.model.Names;
import io.millrace.source.TableSelection;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Applies a selection to a table: which columns, which key, and what speaks against it. No I/O. */
final class TableResolver {
  private final TableDefinition table;
  private final TableSelection selection;
  private final Placement placement;
  private final List<Finding> findings = new ArrayList<>();

  /** The table is there even if a finding refuses it, so that the sink can add its refusals. */
  record Resolution(SourceTable table, List<Finding> findings) {}

  private TableResolver(TableDefinition table, TableSelection selection, Placement placement) {
    this.table = table;
    this.selection = selection;
    this.placement = placement;
  }

  static Resolution resolve(TableDefinition table, TableSelection selection, Placement placement) {
    return new TableResolver(table, selection, placement).resolve();
  }

  private Resolution resolve() {
    List<String> key = key();
    List<String> selected = selected(key);
    List<Column> columns =
        table.columns().stream().filter(column -> selected.contains(column.name())).toList();
    columns.forEach(this::checkType);
    if (table.columns().stream().allMatch(Column::nullable)) {
      warn(
          "all-null-rows",
          "Every column of " + table.name() + " is nullable, and VStream loses all-NULL rows.",
          "give the table a NOT NULL column.");
    }
    boolean reference = placement instanceof Placement.Reference;
    return new Resolution(
        new SourceTable(table, selection.mode(), selected, key, reference, labels(columns)),
        findings);
  }

  private List<String> key() {
    Set<String> key = new LinkedHashSet<>(table.uniqueKey());
    if (!selection.key().isEmpty()) {
      key = new LinkedHashSet<>(existing("key", selection.key()));
      checkNamedKey(key);
    }
    if (key.isEmpty()) {
      if (selection.mode() == Mode.REPLICA && selection.key().isEmpty()) {
        findings.add(
            Finding.error(
                    "no-key",
                    table.name(),
                    "Table "
                        + table.name()
                        + " has no primary key and no NOT NULL unique key, so a replica cannot"
                        + " tell its rows apart.",
                    "add a key in MySQL, name unique columns with 'key: [...]', set 'mode: log',"
                        + " or list the table under exclude-tables.")
                .with("mode", "log"));
      }
      return List.of();
    }
    if (placement instanceof Placement.Sharded sharded) {
      key.addAll(existing("the VSchema", sharded.columns()));
    } else if (placement instanceof Placement.Unknown && selection.mode() == Mode.REPLICA) {
      warn(
          "not-in-vschema",
          "Table "
              + table.name()
              + " is not in the VSchema, so rows on two shards with the same "
              + key
              + " would replace each other.",
          "give the table a primary vindex.");
    }
    return List.copyOf(key);
  }

  private void checkNamedKey(Set<String> key) {
    boolean enforced = !table.uniqueKey().isEmpty() && key.containsAll(table.uniqueKey());
    if (!enforced && selection.mode() == Mode.REPLICA) {
      warn(
          "key-not-enforced",
          "MySQL may allow two rows of "
              + table.name()
              + " with the same "
              + key
              + ", and the replica would keep only one.",
          "make those columns the primary key. 'millrace verify' finds such rows.");
    }
  }

  private List<String> selected(List<String> key) {
    List<String> listed = existing("columns", selection.columns());
    List<String> excluded = existing("exclude-columns", selection.excludedColumns());
    List<String> selected = new ArrayList<>(table.columnNames());
    if (!selection.columns().isEmpty()) {
      selected.retainAll(listed);
    }
    selected.removeAll(excluded);
    List<String> missing = key.stream().filter(column -> !selected.contains(column)).toList();
    if (!missing.isEmpty()) {
      refuse(
          "key-column-excluded",
          "Table "
              + table.name()
              + " is selected without "
              + String.join(", ", missing)
              + ", but its key, with the sharding columns, is "
              + key
              + ".",
          "select every column of the key.");
    } else if (selected.isEmpty()) {
      refuse("no-columns", "No column of " + table.name() + " is selected.", "select one.");
    }
    return table.columnNames().stream()
        .filter(column -> selected.contains(column) || missing.contains(column))
        .toList();
  }

  private void checkType(Column column) {
    if (column.type().kind() == ColumnType.Kind.UNKNOWN) {
      findings.add(
          Finding.error(
                  "unsupported-type",
                  table.name(),
                  "Column %s.%s has the type %s, which Millrace cannot read."
                      .formatted(table.name(), column.name(), column.type()),
                  "leave it out with exclude-columns.")
              .with("exclude-columns", Names.yaml(List.of(column.name()))));
    }
  }

  private Map<String, List<String>> labels(List<Column> columns) {
    Map<String, List<String>> given = new TreeMap<>();
    selection
        .labels()
        .forEach(
            (typed, labels) ->
                existing("column-settings", List.of(typed))
                    .forEach(name -> given.put(name, labels)));
    for (Column column : columns) {
      Labels.check(table.name(), column, Optional.ofNullable(given.get(column.name())))
          .ifPresent(findings::add);
    }
    return given;
  }

  /** The columns as the table spells them. A name that it lacks is refused, never skipped. */
  private List<String> existing(String where, List<String> names) {
    List<String> found = new ArrayList<>();
    for (String name : names) {
      table
          .find(name)
          .ifPresentOrElse(
              column -> found.add(column.name()),
              () ->
                  refuse(
                      "unknown-column",
                      "Table %s has no column '%s', which %s names.%s"
                          .formatted(
                              table.name(),
                              name,
                              where,
                              Names.suggestion(name, table.columnNames())),
                      "correct or remove the name."));
    }
    return found;
  }

  private void refuse(String rule, String cause, String fix) {
    findings.add(Finding.error(rule, table.name(), cause, fix));
  }

  private void warn(String rule, String cause, String fix) {
    findings.add(Finding.warning(rule, table.name(), cause, fix));
  }
}
