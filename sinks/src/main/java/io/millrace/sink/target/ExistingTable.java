package io.millrace.sink.target;

import io.millrace.model.Finding;
import io.millrace.model.Names;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.client.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table or view that ClickHouse has, and how it compares with a design. */
record ExistingTable(
    String name, String uuid, boolean view, String comment, Map<String, Stored> columns) {

  /**
   * @param ours whether the job made it
   */
  record Stored(String type, boolean ours) {}

  /**
   * @param only a table's name, or null for the whole database
   */
  static Map<String, ExistingTable> read(
      ClickHouse clickHouse, String database, @Nullable String only) {
    String where = " WHERE database = " + Sql.text(database);
    Map<String, ExistingTable> tables = new HashMap<>();
    for (List<String> row :
        clickHouse.query(
            "SELECT name, uuid, engine, comment FROM system.tables"
                + where
                + (only == null ? "" : " AND name = " + Sql.text(only)))) {
      tables.put(
          row.get(0),
          new ExistingTable(
              row.get(0),
              row.get(1),
              row.get(2).equals("View"),
              row.get(3),
              new LinkedHashMap<>()));
    }
    if (tables.isEmpty()) {
      return tables;
    }
    for (List<String> row :
        clickHouse.query(
            "SELECT table, name, type, comment FROM system.columns"
                + where
                + (only == null ? "" : " AND table = " + Sql.text(only)))) {
      ExistingTable table = tables.get(row.get(0));
      if (table != null) {
        table.columns.put(
            row.get(1), new Stored(row.get(2), row.get(3).startsWith(Ownership.COLUMN_COMMENT)));
      }
    }
    return tables;
  }

  Optional<Finding> refusalAsView(TargetDesign design, String pipeline) {
    return foreignOwner(design, pipeline, true);
  }

  Optional<Finding> refusalAsTarget(TargetDesign design, String pipeline) {
    return foreignOwner(design, pipeline, false).or(() -> mismatch(design, pipeline));
  }

  /** The columns that lack only Nullable, as after setting a policy. Adding it loses nothing. */
  List<String> toMakeNullable(TargetDesign design) {
    List<String> names = new ArrayList<>();
    design
        .columns()
        .forEach(
            (column, type) -> {
              Stored stored = columns.get(column);
              if (stored != null
                  && type.equals("Nullable(" + stored.type + ")")
                  && !design.place().contains(column)) {
                names.add(column);
              }
            });
    return names;
  }

  private Optional<Finding> foreignOwner(TargetDesign design, String pipeline, boolean asView) {
    Optional<Ownership> owner = Ownership.parse(comment);
    if (view == asView && owner.filter(design.ownership(pipeline)::sameOwner).isPresent()) {
      return Optional.empty();
    }
    String whose =
        owner
            .map(
                other ->
                    "belongs to table %s.%s of pipeline '%s'"
                        .formatted(other.keyspace(), other.table(), other.pipeline()))
            .orElse("was not made by Millrace");
    String key = asView ? "final-view" : "target";
    return Optional.of(
        Finding.error(
                "foreign-target",
                design.layout().table(),
                "%s.%s already exists and %s, so it is not overwritten."
                    .formatted(design.database(), name, whose),
                "choose another sink.database or another '" + key + "', or drop that table.")
            .with(key, Names.yaml(name + "_" + pipeline)));
  }

  private Optional<Finding> mismatch(TargetDesign design, String pipeline) {
    Ownership made = Ownership.parse(comment).orElseThrow();
    Ownership wanted = design.ownership(pipeline);
    List<String> differences = new ArrayList<>();
    if (made.mode() != wanted.mode()) {
      differences.add("it is a " + made.mode().name().toLowerCase(Locale.ROOT));
    } else {
      if (!made.storage().equals(wanted.storage())) {
        differences.add("it has " + made.storage() + " instead of " + wanted.storage());
      }
      differences.addAll(columnDifferences(design));
    }
    return differences.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Finding.error(
                "target-differs",
                design.layout().table(),
                "%s.%s no longer fits table %s and its settings: %s."
                    .formatted(
                        design.database(),
                        name,
                        design.layout().table(),
                        String.join("; ", differences)),
                "undo the change, or run DROP TABLE "
                    + design.quotedName()
                    + " (or rename it) and start the job again, which copies that table anew."));
  }

  /** A column that an insert omits gets its default without a word, so those count too. */
  private List<String> columnDifferences(TargetDesign design) {
    List<String> differences = new ArrayList<>();
    Map<String, String> wanted = design.columns();
    List<String> widened = toMakeNullable(design);
    wanted.forEach(
        (column, type) -> {
          Stored stored = columns.get(column);
          if (stored == null) {
            differences.add("it lacks column " + column);
          } else if (!stored.type.equals(type) && !widened.contains(column)) {
            differences.add("column " + column + " is " + stored.type + " instead of " + type);
          }
        });
    columns.forEach(
        (column, stored) -> {
          if (stored.ours && !wanted.containsKey(column)) {
            differences.add("column " + column + " would no longer be filled");
          }
        });
    return differences;
  }
}
