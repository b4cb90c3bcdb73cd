package io.millrace.sink.target;

import static java.util.stream.Collectors.joining;

import io.millrace.model.Finding;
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

/** Checks and creates the tables of a pipeline. Each step is safe to repeat. */
public record Targets(ClickHouse clickHouse, SinkSettings settings) {

  /** Everything that would be refused, and the warnings. It writes nothing. */
  public List<Finding> review(List<TableLayout> layouts) {
    Map<String, ExistingTable> existing = ExistingTable.read(clickHouse, settings.database(), null);
    Map<String, String> users = new HashMap<>(Map.of(LedgerTable.NAME, "the job's ledger"));
    List<Finding> findings = new ArrayList<>();
    for (TableLayout layout : layouts) {
      Designer designer = new Designer(layout, settings);
      TargetDesign design = designer.design();
      findings.addAll(designer.findings());
      Stream.of(design.name(), design.finalView())
          .filter(Objects::nonNull)
          .forEach(name -> claimName(name, layout.table(), users).ifPresent(findings::add));
      if (designer.findings().stream().noneMatch(Finding::isError)) {
        findings.addAll(refusals(design, existing));
        if (!existing.containsKey(design.name())) {
          tryExpressions(design).ifPresent(findings::add);
        }
      }
    }
    return findings;
  }

  /** The part of a review that needs no ClickHouse. */
  public static List<Finding> reviewDesigns(List<TableLayout> layouts, SinkSettings settings) {
    List<Finding> findings = new ArrayList<>();
    for (TableLayout layout : layouts) {
      Designer designer = new Designer(layout, settings);
      designer.design();
      findings.addAll(designer.findings());
    }
    return findings;
  }

  /** Why the target cannot be read as this design, if it cannot. */
  public Optional<String> obstacleToReading(TargetDesign design) {
    ExistingTable table = read(design.name()).get(design.name());
    return table == null
        ? Optional.of(design.database() + "." + design.name() + " does not exist.")
        : table.refusalAsTarget(design, settings.pipeline()).map(Finding::cause);
  }

  /** Makes the target and its view match the design, or stops. Returns the target's UUID. */
  public String prepare(TargetDesign design) {
    Map<String, ExistingTable> existing = read(design.name());
    if (existing.isEmpty()) {
      LedgerTable.inDatabase(
          clickHouse, settings.database(), design.createTable(settings.pipeline()));
      existing = read(design.name());
    }
    String view = design.finalView();
    if (view != null) {
      existing.putAll(read(view));
    }
    PipelineStop.onErrors(refusals(design, existing));
    ExistingTable table = Objects.requireNonNull(existing.get(design.name()));
    for (String column : table.toMakeNullable(design)) {
      clickHouse.queryLarge(
          "ALTER TABLE %s MODIFY COLUMN %s %s SETTINGS alter_sync = 1, mutations_sync = 1"
              .formatted(design.quotedName(), Sql.name(column), design.columns().get(column)));
    }
    if (view != null) {
      clickHouse.execute(design.createView(view, settings.pipeline()));
    }
    return table.uuid();
  }

  private Map<String, ExistingTable> read(String name) {
    return ExistingTable.read(clickHouse, settings.database(), name);
  }

  private List<Finding> refusals(TargetDesign design, Map<String, ExistingTable> existing) {
    String pipeline = settings.pipeline();
    return Stream.of(
            Optional.ofNullable(existing.get(design.name()))
                .flatMap(table -> table.refusalAsTarget(design, pipeline)),
            Optional.ofNullable(design.finalView())
                .map(existing::get)
                .flatMap(view -> view.refusalAsView(design, pipeline)))
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<Finding> claimName(String name, String table, Map<String, String> users) {
    return Optional.ofNullable(users.putIfAbsent(name, "table " + table))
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
    if (settings.forTable(design.layout().table()).orderBy().isEmpty()
        && design.partitionBy() == null
        && design.ttl() == null) {
      return Optional.empty();
    }
    String structure =
        design.columns().entrySet().stream()
            .map(column -> Sql.name(column.getKey()) + " " + column.getValue())
            .collect(joining(", "));
    String sql =
        "DESCRIBE (SELECT %s, tuple(%s, %s) FROM null(%s))"
            .formatted(
                Objects.requireNonNullElse(design.ttl(), "now()"),
                String.join(", ", design.sortingKey()),
                Objects.requireNonNullElse(design.partitionBy(), "0"),
                Sql.text(structure));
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
