package io.millrace.job.config;

import io.millrace.job.config.Section.Keys;
import io.millrace.model.Mode;
import io.millrace.sink.ColumnSettings;
import io.millrace.sink.InvalidDates;
import io.millrace.sink.OnDrop;
import io.millrace.sink.TargetSettings;
import io.millrace.sink.target.TargetDesign;
import io.millrace.source.OnIncompatible;
import io.millrace.source.TableSelection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One entry under {@code tables}: what the source reads, and how the sink stores it. */
record TableEntry(TableSelection selection, TargetSettings target) {

  /** The keys that shape a table which Millrace makes. */
  private static final List<String> DESIGN_KEYS =
      List.of(
          "order-by",
          "partition-by",
          "ttl",
          "commit-time-column",
          "final-view",
          "on-drop-column",
          "on-drop-table");

  static TableEntry plain(String name, Mode mode) {
    return new TableEntry(TableSelection.of(name, mode), TargetSettings.of(name, mode));
  }

  static TableEntry read(Value item, Mode usualMode) {
    if (item.isScalar()) {
      return plain(item.text(), usualMode);
    }
    Section table = new Section(item, Keys.TABLE);
    String name = table.get("name").text();
    Mode mode = table.find("mode").map(value -> value.choice(Mode.class)).orElse(usualMode);
    for (String key : mode == Mode.CONNECT ? DESIGN_KEYS : List.<String>of()) {
      if (table.find(key).isPresent()) {
        throw table
            .get(key)
            .error(
                "'"
                    + key
                    + "' has no effect in connect mode, where the table is your own. Remove it, or set 'mode: replica'.");
      }
    }
    Optional<String> target = table.find("target").map(Value::text);
    Map<String, List<String>> labels = new HashMap<>();
    Map<String, ColumnSettings> columns = new HashMap<>();
    table
        .find("column-settings")
        .map(Value::entries)
        .orElse(Map.of())
        .forEach(
            (column, value) -> {
              Section settings = new Section(value, Keys.COLUMN);
              columns.put(column.text(), columnSettings(settings));
              settings
                  .find("labels")
                  .map(list -> list.list().stream().map(Value::exactText).toList())
                  .ifPresent(list -> labels.put(column.text(), list));
            });
    return new TableEntry(
        new TableSelection(
            name,
            mode,
            names(table.findNotEmpty("columns")),
            names(table.find("exclude-columns")),
            names(table.find("key")),
            labels,
            table
                .find("include-new-columns")
                .map(Value::bool)
                .orElse(table.find("columns").isEmpty()),
            table
                .find("on-incompatible-schema")
                .map(v -> v.choice(OnIncompatible.class))
                .orElse(null),
            table.find("keep-dropped-partitions").map(Value::bool).orElse(false)),
        new TargetSettings(
            name,
            mode,
            target.orElse(null),
            texts(table, "order-by"),
            table.find("partition-by").map(value -> String.join(", ", value.texts())).orElse(null),
            table.find("ttl").map(Value::text).orElse(null),
            nameOrSwitch(table.find("commit-time-column"), TargetDesign.COMMIT_TIME),
            nameOrSwitch(table.find("final-view"), target.orElse(name) + "_final"),
            columns,
            table.find("on-drop-column").map(v -> v.choice(OnDrop.class)).orElse(null),
            table.find("on-drop-table").map(v -> v.choice(OnDrop.class)).orElse(null)));
  }

  private static ColumnSettings columnSettings(Section settings) {
    return new ColumnSettings(
        settings.find("on-invalid-date").map(v -> v.choice(InvalidDates.class)).orElse(null),
        settings.find("type").map(v -> v.choice(ColumnSettings.Type.class)).orElse(null));
  }

  /** Without its brackets, "a, b" is one text to YAML, and two names to the user. */
  private static List<String> names(Optional<Value> value) {
    return value
        .map(list -> list.isScalar() ? List.of(list.text().split(" *, *")) : list.texts())
        .orElse(List.of());
  }

  private static List<String> texts(Section table, String key) {
    return table.find(key).map(Value::texts).orElse(List.of());
  }

  /** A name, or true for the usual one. */
  private static @Nullable String nameOrSwitch(Optional<Value> value, String usual) {
    if (value.isEmpty()) {
      return null;
    }
    if (!value.get().text().matches("(?i)true|false|yes|no|on|off")) {
      return value.get().text();
    }
    return value.get().bool() ? usual : null;
  }
}
