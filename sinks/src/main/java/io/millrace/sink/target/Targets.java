package io.millrace.sink.target;

import io.millrace.model.Finding;
import io.millrace.model.Mode;
import io.millrace.model.PipelineStop;
import io.millrace.model.TableLayout;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.client.Sql;
import io.millrace.sink.ledger.LedgerTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks the tables of a pipeline, and writes nothing. */
public record Targets(ClickHouse clickHouse, SinkSettings settings) {

  /** Everything that would be refused, and the warnings. */
  public List<Finding> review(List<TableLayout> layouts) {
    Map<String, ExistingTable> existing = ExistingTable.read(clickHouse, settings.database(), null);
    Map<String, String> users = new HashMap<>();
    List<Finding> findings = new ArrayList<>();
    for (TableLayout layout : ownTables(layouts, settings)) {
      Designer designer = new Designer(layout, settings);
      TargetDesign design = designer.design();
      findings.addAll(designer.findings());
      Stream.of(design.name(), design.finalView())
          .filter(Objects::nonNull)
          .forEach(name -> claimName(name, layout.table(), users).ifPresent(findings::add));
      if (designer.findings().stream().noneMatch(Finding::isError)) {
        findings.addAll(refusals(design, existing));
        tryExpressions(design).ifPresent(findings::add);
      }
    }
    return findings;
  }

  /** The part of a review that needs no ClickHouse. */
  public static List<Finding> reviewDesigns(List<TableLayout> layouts, SinkSettings settings) {
    List<Finding> findings = new ArrayList<>();
    for (TableLayout layout : ownTables(layouts, settings)) {
      Designer designer = new Designer(layout, settings);
      designer.design();
      findings.addAll(designer.findings());
    }
    return findings;
  }

  private static List<TableLayout> ownTables(List<TableLayout> layouts, SinkSettings settings) {
    return layouts.stream()
        .filter(layout -> settings.forLayout(layout).mode() != Mode.CONNECT)
        .toList();
  }

  /** Why the target cannot be read as this design, if it cannot. */
  public Optional<String> obstacleToReading(TargetDesign design) {
    String subject = design.database() + "." + design.name();
    ExistingTable table =
        ExistingTable.read(clickHouse, design.database(), List.of(design.name()))
            .get(design.name());
    if (table == null) {
      return Optional.of(subject + " does not exist.");
    }
    List<String> differences = new ArrayList<>();
    design
        .columns()
        .forEach(
            (column, type) -> {
              String stored = table.types().get(column);
              if (stored == null) {
                differences.add("it lacks the column " + column);
              } else if (!List.of(type, "Nullable(" + type + ")").contains(stored)) {
                differences.add("column " + column + " is " + stored + " instead of " + type);
              }
            });
    return table
        .refusal(design, false)
        .map(Finding::cause)
        .or(
            () ->
                differences.isEmpty()
                    ? Optional.empty()
                    : Optional.of(
                        subject
                            + " does not fit the source: "
                            + String.join("; ", differences)
                            + "."));
  }

  static List<Finding> refusals(TargetDesign design, Map<String, ExistingTable> existing) {
    return Stream.of(
            Optional.ofNullable(existing.get(design.name()))
                .flatMap(table -> table.refusal(design, false)),
            Optional.ofNullable(design.finalView())
                .map(existing::get)
                .flatMap(view -> view.refusal(design, true)))
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<Finding> claimName(String name, String table, Map<String, String> users) {
    return Optional.ofNullable(
            name.startsWith(LedgerTable.NAME)
                ? "the job's own tables"
                : users.putIfAbsent(name, "table " + table))
        .map(
            other ->
                Finding.error(
                    "target-clash",
                    table,
                    "%s.%s is needed for both %s and table %s."
                        .formatted(settings.database(), name, other, table),
                    "choose another 'target' or 'final-view'."));
  }

  /**
   * Has ClickHouse work out the types of the user's expressions, on a table that does not exist.
   */
  private Optional<Finding> tryExpressions(TargetDesign design) {
    if (settings.forLayout(design.layout()).orderBy().isEmpty()
        && design.partitionBy() == null
        && design.ttl() == null) {
      return Optional.empty();
    }
    String sql =
        "DESCRIBE (SELECT %s, tuple(%s, %s) FROM null(%s))"
            .formatted(
                Objects.requireNonNullElse(design.ttl(), "now()"),
                String.join(", ", design.sortingKey()),
                Objects.requireNonNullElse(design.partitionBy(), "0"),
                Sql.text(design.structure()));
    String table = design.layout().table();
    try {
      String ttlType = clickHouse.query(sql).get(0).get(1);
      return ttlType.startsWith("Date")
          ? Optional.empty()
          : Optional.of(
              Finding.error(
                  "bad-expression",
                  table,
                  "The ttl of " + table + " is " + ttlType + ", and must be a date or a time.",
                  "write it like 'created_at + INTERVAL 30 DAY', with ifNull around a nullable"
                      + " column."));
    } catch (PipelineStop refusal) {
      return Optional.of(
          Finding.error(
              "bad-expression",
              table,
              "The order-by, partition-by or ttl of %s does not work. %s"
                  .formatted(table, refusal.findings().get(0).cause()),
              "correct it; it can use the columns " + design.layout().columnNames() + "."));
    }
  }
}
