package io.millrace.job.console;

import io.millrace.model.Finding;
import io.millrace.model.Finding.Setting;
import io.millrace.model.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Writes the settings that findings suggest as YAML, with one entry for each table. */
public final class SettingsYaml {
  private SettingsYaml() {}

  /** The lines under {@code tables:}. */
  static List<String> tables(List<Finding> findings) {
    List<String> lines = new ArrayList<>();
    findings.stream()
        .filter(finding -> !finding.settings().isEmpty())
        .map(Finding::table)
        .distinct()
        .sorted()
        .forEach(
            table -> {
              lines.add("  - name: " + Names.yaml(table));
              settingsOf(table, findings).forEach(line -> lines.add("    " + line));
            });
    return lines;
  }

  /** The lines within one table's entry. */
  public static List<String> settingsOf(String table, List<Finding> findings) {
    Map<String, String> own = new LinkedHashMap<>();
    Map<String, Set<String>> byColumn = new TreeMap<>();
    for (Finding finding : findings) {
      for (Setting setting :
          finding.table().equals(table) ? finding.settings() : List.<Setting>of()) {
        if (setting.column() == null) {
          own.merge(setting.key(), setting.yaml(), SettingsYaml::joinLists);
        } else {
          byColumn
              .computeIfAbsent(setting.column(), column -> new LinkedHashSet<>())
              .add(setting.key() + ": " + setting.yaml());
        }
      }
    }
    List<String> lines = new ArrayList<>();
    own.forEach((key, yaml) -> lines.add(key + ": " + yaml));
    if (!byColumn.isEmpty()) {
      lines.add("column-settings:");
      byColumn.forEach(
          (column, settings) ->
              lines.add("  " + Names.yaml(column) + ": {" + String.join(", ", settings) + "}"));
    }
    return lines;
  }

  private static String joinLists(String first, String second) {
    return first.startsWith("[")
        ? first.substring(0, first.length() - 1) + ", " + second.substring(1)
        : first;
  }
}
