package io.millrace.sink.target;

import io.millrace.model.PipelineStop;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.client.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The user's projections and materialized views on a target. ClickHouse lets some changes break
 * them silently, so the job stops before such a change, and prints what to run.
 */
record Dependents(ClickHouse clickHouse, TargetDesign design) {

  /**
   * @param replaced whether a new table takes the target's place, whose rows no view would see
   */
  void requireNoneOn(Collection<String> columns, boolean replaced) {
    if (columns.isEmpty() && !replaced) {
      return;
    }
    List<String> before = new ArrayList<>();
    List<String> after = new ArrayList<>();
    String alter = "ALTER TABLE " + design.quotedName();
    for (List<String> projection :
        clickHouse.query("SELECT name, query FROM system.projections WHERE " + where("table"))) {
      if (uses(projection.get(1), columns)) {
        String name = Sql.name(projection.get(0));
        before.add(alter + " DROP PROJECTION " + name + ";");
        after.add(alter + " ADD PROJECTION " + name + " (" + projection.get(1) + ");");
        after.add(alter + " MATERIALIZE PROJECTION " + name + ";");
      }
    }
    for (List<String> view :
        clickHouse.query(
            "SELECT database, name, as_select, create_table_query FROM system.tables"
                + " WHERE engine = 'MaterializedView' AND (database, name) IN"
                + " (SELECT arrayJoin(arrayZip(dependencies_database, dependencies_table))"
                + " FROM system.tables WHERE "
                + where("name")
                + ")")) {
      if (replaced || uses(view.get(2), columns)) {
        before.add("DROP VIEW " + Sql.table(view.get(0), view.get(1)) + ";");
        after.add(view.get(3) + ";");
      }
    }
    if (!before.isEmpty()) {
      throw new PipelineStop(
          "dependent-objects",
          design.layout().table(),
          "%s.%s must be %s, and a projection or materialized view depends on that. Nothing has been altered."
              .formatted(
                  design.database(),
                  design.name(),
                  replaced ? "rebuilt" : "changed in " + String.join(", ", columns)),
          "run these statements (a view without TO loses its rows), and start the job again:\n  "
              + String.join("\n  ", before)
              + "\nOnce it has caught up, adapt these to the new columns, and run them:\n  "
              + String.join("\n  ", after));
    }
  }

  private String where(String tableColumn) {
    return "database = "
        + Sql.text(design.database())
        + " AND "
        + tableColumn
        + " = "
        + Sql.text(design.name());
  }

  private static boolean uses(String query, Collection<String> columns) {
    return columns.stream()
        .anyMatch(
            column ->
                Pattern.compile(
                        "(SELECT|,|\\.) ?\\*|(?<!\\w)"
                            + Pattern.quote(column)
                            + "(?![\\w(])|"
                            + Pattern.quote(Sql.name(column)))
                    .matcher(query)
                    .find());
  }
}
