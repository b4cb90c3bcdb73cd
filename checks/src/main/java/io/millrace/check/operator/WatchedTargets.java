package io.millrace.check.operator;

import io.millrace.check.schema.TableName;
import io.millrace.check.schema.TargetSchema;
import io.millrace.model.TargetCatalog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The live targets that have been asked about, as they were at the last look. */
final class WatchedTargets implements AutoCloseable {
  private final TargetCatalog catalog;

  /** By database and table; empty for a table that does not exist. */
  private final Map<String, Map<String, String>> definitions = new HashMap<>();

  private @Nullable TargetSchema schema;

  WatchedTargets(TargetCatalog catalog) {
    this.catalog = catalog;
  }

  TargetSchema schema() {
    if (schema == null) {
      schema = TargetSchema.live(catalog.zone(), name -> Map.of(name.name(), definitionOf(name)));
    }
    return schema;
  }

  /** Looks again, with one query per database, and returns whether any has changed. */
  boolean refresh() {
    Map<String, Map<String, String>> latest = new HashMap<>();
    definitions.forEach(
        (database, known) -> {
          Map<String, String> now =
              new HashMap<>(
                  known.isEmpty() ? Map.of() : catalog.definitions(database, known.keySet()));
          known.keySet().forEach(table -> now.putIfAbsent(table, ""));
          latest.put(database, now);
        });
    if (latest.equals(definitions)) {
      return false;
    }
    definitions.putAll(latest);
    schema = null;
    return true;
  }

  private String definitionOf(TableName name) {
    return definitions
        .computeIfAbsent(name.database(), database -> new HashMap<>())
        .computeIfAbsent(
            name.name(),
            table -> catalog.definitions(name.database(), List.of(table)).getOrDefault(table, ""));
  }

  @Override
  public void close() {
    catalog.close();
  }
}
