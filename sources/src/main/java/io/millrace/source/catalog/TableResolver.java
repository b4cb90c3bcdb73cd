package io.millrace.source.catalog;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.Finding;
import io.millrace.model.Lineage;
import io.millrace.model.Mode;
import io.millrace.model.Names;
import io.millrace.source.TableSelection;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Applies a selection to a table: which columns, which key, and what speaks against it. No I/O. */
final class TableResolver {
  private final TableDefinition table;
  private final Lineage known;
  private final TableSelection selection;
  private final Placement placement;
  private final List<Finding> findings = new ArrayList<>();

  /** The table is there even if a finding refuses it, so that the sink can add its refusals. */
  record Resolution(SourceTable table, List<Finding> findings) {}

  private TableResolver(
      TableDefinition table, Lineage known, TableSelection selection, Placement placement) {
    this.known = known;
    this.table = table;
    this.selection = selection;
    this.placement = placement;
  }

  static Resolution resolve(
      TableDefinition table, Lineage known, TableSelection selection, Placement placement) {
    return new TableResolver(table, known, selection, placement).resolve();
  }

  private Resolution resolve() {
    List<String> key = key();
    Lineage lineage = choose(key);
    List<String> selected = lineage.selected();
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
        new SourceTable(
            table,
            selection.stored(),
            key,
            reference,
            labels(lineage, columns),
            lineage,
            Map.of(),
            List.of()),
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
    // Debezium's key is the table's own.
    if (placement instanceof Placement.Sharded sharded && selection.mode() != Mode.CONNECT) {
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
    if (!enforced && selection.mode() == Mode.LOG) {
      refuse(
          "key-not-enforced",
          "MySQL may allow two rows of "
              + table.name()
              + " with the same "
              + key
              + ", and a log's copy would keep only one.",
          "remove its 'key'; a log needs none.");
    } else if (!enforced && selection.mode() == Mode.REPLICA) {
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

  private Lineage choose(List<String> key) {
    Lineage lineage = ColumnChoice.apply(known, selection, key);
    List<String> selected = lineage.selected();
    selection.columns().forEach(name -> checkListed("columns", name, false));
    // A mistyped exclusion would let out the very column that it is meant to keep in.
    selection
        .excludedColumns()
        .forEach(name -> checkListed("exclude-columns", name, Names.isNearMiss(name, selected)));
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
    return lineage.withColumns(
        lineage.columns().stream()
            .map(trait -> missing.contains(trait.name()) ? trait.with(trait.age(), true) : trait)
            .toList());
  }

  /** A column may be listed before the DDL that adds it. */
  private void checkListed(String where, String name, boolean refused) {
    if (ColumnChoice.follow(known, name).isEmpty()
        && !Names.containsIgnoringCase(known.dropped(), name)) {
      findings.add(
          refused
              ? Finding.error(
                  "unknown-column", table.name(), lacks(where, name), "correct or remove the name.")
              : Finding.warning(
                  "unknown-column",
                  table.name(),
                  lacks(where, name),
                  "correct the name, unless the column is yet to be added."));
    }
  }

  private String lacks(String where, String name) {
    return "Table %s has no column '%s', which %s names.%s"
        .formatted(table.name(), name, where, Names.suggestion(name, table.columnNames()));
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

  private Map<String, List<String>> labels(Lineage lineage, List<Column> columns) {
    Map<String, List<String>> given = ColumnChoice.labels(lineage, selection);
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
      ColumnChoice.follow(known, name)
          .ifPresentOrElse(
              trait -> found.add(trait.name()),
              () -> refuse("unknown-column", lacks(where, name), "correct or remove the name."));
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
