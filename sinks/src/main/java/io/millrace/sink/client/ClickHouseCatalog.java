package io.millrace.sink.client;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.millrace.model.TargetCatalog;
import java.util.Collection;
import java.util.Map;

/** Reads the definitions of the user's tables from ClickHouse. */
public record ClickHouseCatalog(ClickHouse clickHouse) implements TargetCatalog {
  @Override
  public Map<String, String> definitions(String database, Collection<String> only) {
    String names =
        only.isEmpty()
            ? ""
            : only.stream().map(Sql::text).collect(joining(", ", " AND name IN (", ")"));
    return clickHouse
        .query(
            "SELECT name, create_table_query FROM system.tables WHERE database = "
                + Sql.text(database)
                + names)
        .stream()
        .collect(toMap(row -> row.get(0), row -> row.get(1)));
  }

  @Override
  public String zone() {
    return clickHouse.query("SELECT timezone()").get(0).get(0);
  }

  @Override
  public void close() {
    clickHouse.close();
  }
}
