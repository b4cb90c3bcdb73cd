package io.millrace.source.catalog;

import io.millrace.model.Finding;
import io.millrace.model.Lineage;
import io.millrace.model.Names;
import io.millrace.source.SourceSettings;
import io.millrace.source.TableSelection;
import io.millrace.source.catalog.ShardCatalog.Cascade;
import io.millrace.source.catalog.ShardCatalog.LiveTable;
import io.millrace.source.vtgate.VitessErrors;
import io.millrace.source.vtgate.Vtgate;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Takes one {@link Survey}: decides which tables are read, and collects every finding. */
final class Surveyor {
  /** The tables of online DDL and table garbage collection, whose changes Vitess never streams. */
  private static final Pattern NEVER_STREAMED =
      Pattern.compile(
          "_vt_[a-zA-Z0-9]{3}_\\p{XDigit}{32}_\\d{14}_"
              + "|_[\\p{XDigit}_]{36}_\\d{14}_(gho|ghc|del|new|vrepl)|_.*_old");

  /** The helper tables of gh-ost and pt-online-schema-change. */
  private static final Pattern SHADOW = Pattern.compile("_.+_(gho|ghc|del|new)");

  private final Vtgate vtgate;
  private final SourceSettings settings;
  private final Memory memory;
  private final List<Finding> findings = new ArrayList<>();
  private final Map<String, LiveTable> existing = new TreeMap<>();
  private final Map<String, String> disagreements = new TreeMap<>();
  private final Map<String, Long> estimatedRows = new TreeMap<>();
  private final Set<Cascade> cascades = new LinkedHashSet<>();

  Surveyor(Vtgate vtgate, SourceSettings settings, Memory memory) {
    this.vtgate = vtgate;
    this.settings = settings;
    this.memory = memory;
  }

  Survey survey() {
    List<String> shards = Shards.of(vtgate);
    for (String shard : shards) {
      read(new ShardCatalog(vtgate, shard), shards.get(0));
    }
    VSchema vschema = new VSchema(vtgate);
    findings.addAll(checkNames(settings, existing.keySet(), memory.lineages().keySet()));
    Set<String> wanted = new TreeSet<>();
    Map<String, SourceTable> tables = new TreeMap<>();
    Map<String, String> unsettled = new TreeMap<>();
    existing.forEach(
        (name, live) -> {
          Optional<Lineage> known = lineageOf(name);
          List<String> formerNames = known.map(Lineage::formerTables).orElse(List.of());
          boolean inherits =
              !formerNames.isEmpty()
                  && !isUnwanted(name)
                  && (settings.otherTables() || settings.entryOf(name, formerNames).isPresent());
          boolean named = isNamed(name) || inherits;
          if (!named && !isWantedUnnamed(live, vschema)) {
            return;
          }
          wanted.add(name);
          String disagreement = disagreements.get(name);
          if (disagreement != null) {
            unsettled.put(name, disagreement);
          } else if (isReadable(live, true)) {
            TableDefinition definition = live.definition();
            TableResolver.Resolution resolution =
                TableResolver.resolve(
                    definition,
                    known
                        .map(lineage -> ColumnChoice.across(lineage, definition))
                        .orElseGet(() -> firstLineage(definition)),
                    settings.selectionOf(name, formerNames),
                    vschema.placementOf(definition));
            tables.put(name, resolution.table());
            findings.addAll(resolution.findings());
            if (resolution.table().reference()) {
              estimatedRows.computeIfPresent(name, (table, rows) -> rows / shards.size());
            }
          }
        });
    findings.addAll(Moves.findings(vtgate, shards.get(0), wanted));
    cascades.stream()
        .filter(cascade -> wanted.contains(cascade.child()))
        .forEach(cascade -> findings.add(warningOf(cascade, vschema)));
    return new Survey(
        vtgate.keyspace(),
        shards,
        tables,
        unsettled,
        estimatedRows,
        wanted,
        existing.keySet(),
        findings);
  }

  /** A table's own lineage, or that of the table which was renamed to it and has no successor. */
  private Optional<Lineage> lineageOf(String table) {
    Optional<Lineage> found = Optional.ofNullable(memory.lineages().get(table));
    for (Map.Entry<String, Lineage> other : memory.lineages().entrySet()) {
      Lineage old = other.getValue();
      if (found.isEmpty()
          && table.equals(old.renamedTo())
          && !existing.containsKey(other.getKey())) {
        List<String> names = new ArrayList<>(old.formerTables());
        names.add(other.getKey());
        found = Optional.of(new Lineage(0, old.columns(), old.dropped(), names, null));
      }
    }
    return found;
  }

  private Lineage firstLineage(TableDefinition table) {
    Lineage earlier = memory.earlier().get(table.name());
    return earlier == null
        ? ColumnChoice.first(table, leftOutOfLikelySources(table))
        : ColumnChoice.afresh(earlier, table);
  }

  /**
   * A table may be a known one under another name. If a third has taken the old name in an unread
   * swap, only the columns give that away.
   */
  private List<String> leftOutOfLikelySources(TableDefinition unknown) {
    return memory.lineages().entrySet().stream()
        .filter(
            table ->
                !existing.containsKey(table.getKey())
                    || table.getValue().renamedTo() != null
                    || (memory.isNew().test(unknown.name())
                        && unknown.columnNames().containsAll(table.getValue().selected())))
        .flatMap(table -> table.getValue().columns().stream())
        .filter(trait -> !trait.selected())
        .map(Lineage.Trait::name)
        .toList();
  }

  private void read(ShardCatalog catalog, String firstShard) {
    String shard = catalog.shard();
    Map<String, LiveTable> tables = catalog.tables();
    for (String name : existing.keySet()) {
      if (!tables.containsKey(name)) {
        disagreements.putIfAbsent(name, "shard " + shard + " lacks it");
      }
    }
    tables.forEach(
        (name, table) -> {
          LiveTable known = existing.putIfAbsent(name, table);
          if (known != null) {
            known
                .definition()
                .differenceTo(table.definition())
                .ifPresent(
                    how -> disagreements.putIfAbsent(name, "on shard " + shard + ", " + how));
          } else if (!shard.equals(firstShard)) {
            disagreements.putIfAbsent(name, "shard " + firstShard + " lacks it");
          }
        });
    catalog.estimatedRows().forEach((name, rows) -> estimatedRows.merge(name, rows, Long::sum));
    cascades.addAll(catalog.cascades());
    List<String> partial = catalog.partialImageSettings();
    if (!partial.isEmpty()) {
      findings.add(
          Finding.error(
              "partial-row-image",
              "",
              "Shard %s runs with %s, so its binlog lacks values."
                  .formatted(shard, String.join(" and ", partial)),
              VitessErrors.FULL_ROW_IMAGES));
    }
  }

  /**
   * @param remembered the tables that the pipeline has read, which may be gone by now
   */
  static List<Finding> checkNames(
      SourceSettings settings, Set<String> existing, Set<String> remembered) {
    List<Finding> findings = new ArrayList<>();
    Set<String> seen = new TreeSet<>();
    for (TableSelection selection : settings.tables()) {
      String typed = selection.name();
      Optional<String> name = Names.match(typed, existing);
      if (name.isEmpty() && Names.match(typed, remembered).isEmpty()) {
        findings.add(
            Finding.error(
                "unknown-table",
                typed,
                "Keyspace %s has no table '%s'.%s"
                    .formatted(settings.keyspace(), typed, Names.suggestion(typed, existing)),
                "correct the name, or remove the table from 'tables'."));
      } else if (name.isPresent() && !seen.add(name.get())) {
        findings.add(
            Finding.error(
                "duplicate-table",
                name.get(),
                "Table " + name.get() + " is listed twice.",
                "merge its entries."));
      }
    }
    for (String name : existing) {
      if (name.contains("`")) {
        findings.add(
            Finding.error(
                "backtick-in-table-name",
                "",
                "Table "
                    + name
                    + " has a backtick in its name. Vitess then cannot load the keyspace's schema, and streams no table at all.",
                "rename the table; excluding it is not enough."));
      }
    }
    return findings;
  }

  private boolean isNamed(String table) {
    return settings
        .entryOf(table, List.of())
        .flatMap(entry -> Names.match(entry.name(), existing.keySet()))
        .filter(table::equals)
        .isPresent();
  }

  private boolean isUnwanted(String table) {
    return settings.excludes(table) || table.startsWith("_vt_") || SHADOW.matcher(table).matches();
  }

  private boolean isWantedUnnamed(LiveTable table, VSchema vschema) {
    String name = table.definition().name();
    boolean isNew = memory.isNew().test(name);
    if ((!isNew && !settings.otherTables())
        || isUnwanted(name)
        || vschema.isPlumbing(table)
        || !isReadable(table, false)) {
      return false;
    }
    boolean adoptedEarlier = settings.otherTables() && memory.lineages().containsKey(name);
    if (isNew && !settings.includeNewTables() && !adoptedEarlier) {
      findings.add(
          Finding.warning(
              Survey.TABLE_NOT_ADOPTED,
              name,
              "Table " + name + " was created after the first start, and is left out.",
              "turn on source.include-new-tables or name it under 'tables'; a restart then copies it. Or add it to exclude-tables."));
      return false;
    }
    return true;
  }

  /**
   * A table that cannot be streamed is refused if it is named, and else left out with a warning.
   */
  private boolean isReadable(LiveTable table, boolean named) {
    String name = table.definition().name();
    String engine = table.definition().engine();
    String rule;
    String cause;
    String fix;
    if (engine.equals(TableDefinition.VIEW)) {
      rule = "view";
      cause = name + " is a view, and the binlog holds no changes of views";
      fix = "replicate its tables and create the view in ClickHouse";
    } else if (!engine.equalsIgnoreCase("InnoDB")) {
      rule = "not-innodb";
      cause = "Table " + name + " uses " + engine + ", whose changes arrive without a position";
      fix = "convert it with ALTER TABLE ... ENGINE=InnoDB";
    } else if (NEVER_STREAMED.matcher(name).matches() || name.startsWith("/")) {
      rule = "not-streamed";
      cause = "Vitess streams no changes of a table with a name like " + name;
      fix = "rename the table";
    } else {
      return true;
    }
    findings.add(
        named
            ? Finding.error(rule, name, cause + ".", fix + ", or remove it from 'tables'.")
            : Finding.warning(
                rule,
                name,
                cause + ", so it is left out.",
                fix + ", or add it to exclude-tables."));
    return false;
  }

  private static Finding warningOf(Cascade cascade, VSchema vschema) {
    String key =
        "Foreign key %s of %s (%s) changes its rows when %s changes."
            .formatted(cascade.constraint(), cascade.child(), cascade.actions(), cascade.parent());
    return vschema.managesForeignKeys()
        ? Finding.warning(
            "cascading-foreign-key",
            cascade.child(),
            key + " Vitess streams those changes, except for writes that target a shard or MySQL.",
            "write through vtgate without naming a shard.")
        : Finding.warning(
            "cascading-foreign-key",
            cascade.child(),
            key + " MySQL does not log those changes, so ClickHouse keeps the old rows.",
            "set \"foreignKeyMode\": \"managed\" in the VSchema, or change the child rows in the"
                + " application and make the key RESTRICT.");
  }
}
