package io.millrace.sink.target;

import io.millrace.model.Finding;
import io.millrace.model.Names;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.client.Sql;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table or view that ClickHouse has.
 *
 * @param engine with its clauses
 * @param record empty unless a pipeline made it
 * @param types by column
 */
record ExistingTable(
    String name,
    String uuid,
    String engine,
    Optional<TargetRecord> record,
    Map<String, String> types) {

  /**
   * @param only the names to look for, or null for the whole database
   */
  static Map<String, ExistingTable> read(
      ClickHouse clickHouse, String database, @Nullable List<String> only) {
    String where = " WHERE database = " + Sql.text(database);
    String names = only == null ? "" : String.join(", ", only.stream().map(Sql::text).toList());
    Map<String, ExistingTable> tables = new HashMap<>();
    for (List<String> row :
        clickHouse.query(
            "SELECT name, uuid, if(engine = 'View', engine, engine_full), comment FROM system.tables"
                + where
                + (only == null ? "" : " AND name IN (" + names + ")"))) {
      tables.put(
          row.get(0),
          new ExistingTable(
              row.get(0),
              row.get(1),
              row.get(2),
              TargetRecord.parse(row.get(3)),
              new LinkedHashMap<>()));
    }
    if (tables.isEmpty()) {
      return tables;
    }
    for (List<String> row :
        clickHouse.query(
            "SELECT table, name, type FROM system.columns"
                + where
                + (only == null ? "" : " AND table IN (" + names + ")"))) {
      ExistingTable table = tables.get(row.get(0));
      if (table != null) {
        table.types.put(row.get(1), row.get(2));
      }
    }
    return tables;
  }

  int generation() {
    return record.map(TargetRecord::generation).orElse(0);
  }

  boolean belongsTo(TargetRecord.Owner owner) {
    return record.filter(made -> made.owner().isSameTable(owner)).isPresent();
  }

  Optional<Finding> refusal(TargetDesign design, boolean asView) {
    String subject = design.database() + "." + name;
    String table = design.layout().table();
    if (engine.equals("View") != asView || !belongsTo(design.owner())) {
      String whose =
          record
              .map(TargetRecord::owner)
              .map(
                  other ->
                      "belongs to table %s.%s of pipeline '%s'"
                          .formatted(other.keyspace(), other.table(), other.pipeline()))
              .orElse("was not made by Millrace");
      String key = asView ? "final-view" : "target";
      return Optional.of(
          Finding.error(
                  "foreign-target",
                  table,
                  subject + " already exists and " + whose + ", so it is not overwritten.",
                  "choose another sink.database or another '" + key + "', or drop that table.")
              .with(key, Names.yaml(name + "_" + design.owner().pipeline())));
    }
    return record
        .map(made -> made.owner().mode())
        .filter(mode -> mode != design.mode() && !asView)
        .map(
            mode ->
                Finding.error(
                    "target-differs",
                    table,
                    subject
                        + " is a "
                        + mode.name().toLowerCase(Locale.ROOT)
                        + ", and table "
                        + table
                        + " now has another mode.",
                    "choose another 'target', or drop or rename that table, and run again."));
  }
}
