package io.millrace.job.init;

import io.millrace.job.console.SettingsYaml;
import io.millrace.model.Finding;
import io.millrace.model.Names;
import io.millrace.sink.SinkSettings;
import io.millrace.source.TabletType;
import io.millrace.source.catalog.Survey;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The text of a new pipeline file. Each finding stands beside its table, with its fix. */
record PipelineTemplate(
    String endpoint,
    String accessYaml,
    TabletType tabletType,
    SinkSettings sink,
    Survey survey,
    List<Finding> findings) {

  private static final String TEMPLATE =
      """
      # Start it with: millrace run THIS_FILE
      version: 1
      name: %s  # the pipeline owns its ClickHouse tables under this name

      source:
        endpoint: %s  # vtgate's gRPC port
        keyspace: %s
        tablet-type: %s  # primary, replica or rdonly
        propagate-new-columns: false  # whether columns that are added later are read
        include-new-tables: false  # the same for tables
        on-incompatible-schema: fail  # or resync, which copies a table again instead of stopping
        # start: current  # skips the copy of existing rows
      %ssink:

        url: %s
        database: %s
        username: default
        # password: ${env:CLICKHOUSE_PASSWORD}
        on-invalid-date: fail  # for zero and out-of-range dates: fail, null or clamp

      # Only the tables listed here are read. An entry can also have:
      #   mode: log                          one row per change; needs no key
      #   target: another_name
      #   exclude-columns: [a, b]            or columns: [...]
      #   order-by: [a, b]
      #   partition-by: toYYYYMM(created_at)
      #   ttl: created_at + INTERVAL 1 YEAR
      #   commit-time-column: true
      #   final-view: true
      %s
      """;

  String render() {
    return TEMPLATE.formatted(
        Names.yaml(survey.keyspace()),
        Names.yaml(endpoint),
        Names.yaml(survey.keyspace()),
        tabletType,
        accessYaml.indent(2),
        Names.yaml(sink.url()),
        Names.yaml(sink.database()),
        String.join("\n", tableLines()));
  }

  private List<String> tableLines() {
    Set<String> listed = new TreeSet<>(survey.tables().keySet());
    listed.addAll(survey.unsettled().keySet());
    List<String> lines = new ArrayList<>(List.of(listed.isEmpty() ? "# tables:" : "tables:"));
    for (String table : listed) {
      lines.add("  - name: " + Names.yaml(table));
      List<String> notes = new ArrayList<>();
      survey.layouts().stream()
          .filter(layout -> layout.table().equals(table))
          .forEach(
              layout -> {
                notes.add("key: " + Names.yaml(layout.key()));
                notes.add("columns: " + Names.yaml(layout.columnNames()));
              });
      findings.stream()
          .filter(finding -> finding.table().equals(table))
          .forEach(finding -> notes.add(finding.toString()));
      notes.addAll(SettingsYaml.settingsOf(table, findings));
      notes.forEach(note -> lines.add("    " + comment(note)));
    }
    findings.stream()
        .filter(finding -> !listed.contains(finding.table()))
        .forEach(finding -> lines.add(comment(finding.toString())));
    return lines;
  }

  /** A name can hold a line break, which would end the comment. */
  private static String comment(String text) {
    return "# " + text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
  }
}
