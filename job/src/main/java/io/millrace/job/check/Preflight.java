package io.millrace.job.check;

import io.millrace.check.Arrival;
import io.millrace.job.console.Console;
import io.millrace.model.Finding;
import io.millrace.model.GtidSet;
import io.millrace.model.PipelineStop;
import io.millrace.model.Progress;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.client.Sql;
import io.millrace.sink.ledger.ClickHouseLedger;
import io.millrace.sink.ledger.LedgerTable;
import io.millrace.source.SourceSettings;
import io.millrace.source.Start;
import io.millrace.source.TabletType;
import io.millrace.source.catalog.ColumnChoice;
import io.millrace.source.catalog.ShardCatalog;
import io.millrace.source.catalog.Survey;
import io.millrace.source.reader.StreamProbe;
import io.millrace.source.vtgate.Vtgate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** What only live servers can say before a job starts. It writes nothing. */
final class Preflight {
  /** The rules of findings about servers and selections, beside those of {@link Rule}. */
  static final List<String> RULES =
      List.of(
          ("all-null-rows backtick-in-table-name bad-column-setting bad-expression binlog-purged binlog-retention cascading-foreign-key"
                  + " clickhouse-access column-not-adopted duplicate-table foreign-target key-column-excluded key-not-enforced no-columns no-key"
                  + " not-in-vschema not-innodb not-streamed partial-row-image reserved-column shards-differ start-position table-moved table-not-adopted"
                  + " target-clash target-differs unknown-column unknown-table unreadable-labels unsupported-type view zero-date-default")
              .split(" "));

  /** Well below what one shard's copy does on a small machine, since the user's may be busy. */
  private static final long ROWS_PER_SECOND = 20_000;

  /** For a restart or an outage beside the copy. */
  private static final Duration SLACK = Duration.ofHours(1);

  private Preflight() {}

  static Optional<Progress> lastProgress(SinkSettings sink) {
    try (ClickHouse clickHouse = new ClickHouse(sink);
        ClickHouseLedger ledger = new ClickHouseLedger(sink)) {
      clickHouse.greet();
      return ledger.lastReport().map(ClickHouseLedger.Report::progress);
    } catch (PipelineStop refusal) {
      if (refusal.findings().get(0).fix().startsWith("grant")) {
        return Optional.empty(); // The check of grants says which.
      }
      throw refusal;
    }
  }

  static List<Finding> source(
      Vtgate vtgate, SourceSettings settings, Survey survey, Optional<Progress> progress)
      throws InterruptedException {
    // Vitess refuses to stream for some of the reasons that the survey names better.
    if (survey.findings().stream().noneMatch(Finding::isError)) {
      StreamProbe.open(vtgate, settings, survey.shards().get(0));
    }
    List<Finding> findings = new ArrayList<>();
    survey
        .unsettled()
        .forEach(
            (table, how) ->
                findings.add(
                    Finding.error(
                        "shards-differ",
                        table,
                        "Table " + table + " is not the same on all shards: " + how + ".",
                        "apply the same schema to every shard.")));
    survey
        .tables()
        .forEach(
            (name, table) ->
                findings.addAll(
                    ColumnChoice.warnings(
                        name,
                        table.lineage(),
                        settings.selectionOf(name, table.lineage().formerTables()))));
    Map<String, GtidSet> positions =
        new TreeMap<>(
            progress.isEmpty() && settings.start() instanceof Start.At at
                ? at.positions()
                : Map.of());
    if (!positions.isEmpty() && !positions.keySet().equals(Set.copyOf(survey.shards()))) {
      findings.add(
          Finding.error(
              "start-position",
              "",
              "source.start names the shards %s, and the keyspace has %s."
                  .formatted(positions.keySet(), survey.shards()),
              "give a position for each shard."));
    }
    progress.ifPresent(
        last -> last.shards().forEach((shard, part) -> positions.put(shard, part.position())));
    long rows =
        survey.wanted().stream()
                .mapToLong(table -> survey.estimatedRows().getOrDefault(table, 0L))
                .sum()
            / survey.shards().size();
    for (String shard : survey.shards()) {
      retention(shard, new ShardCatalog(vtgate, shard).binlogRetention(), rows)
          .ifPresent(findings::add);
      GtidSet position = positions.get(shard);
      if (position != null
          && !position.contains(vtgate.binlogSpan(shard, TabletType.PRIMARY).purged())) {
        findings.add(
            Finding.error(
                "binlog-purged",
                "",
                "Shard "
                    + shard
                    + " has purged its binlog past the position where the job would go on.",
                "start with a copy, or run 'millrace resync PIPELINE --all'."));
      }
    }
    return findings;
  }

  static Optional<Finding> retention(String shard, Duration retention, long rows) {
    Duration copy = Duration.ofSeconds(rows / ROWS_PER_SECOND);
    Duration wanted = copy.multipliedBy(2).plus(SLACK);
    return retention.isZero() || retention.compareTo(wanted) >= 0
        ? Optional.empty()
        : Optional.of(
            Finding.warning(
                "binlog-retention",
                "",
                "Shard %s keeps its binlog for %s s, and a copy of its roughly %s may take %s s. The job could lose its place during a copy or a short outage."
                    .formatted(
                        shard, retention.toSeconds(), Console.count(rows, "row"), copy.toSeconds()),
                "set binlog_expire_logs_seconds to " + wanted.toSeconds() + " or more."));
  }

  /**
   * @param makesTables whether the job makes and alters tables beside its ledger
   */
  static List<Finding> grants(SinkSettings sink, boolean makesTables, List<Arrival> arrivals) {
    Set<String> needed = new LinkedHashSet<>();
    String own =
        makesTables
            ? Sql.name(sink.database()) + ".*"
            : Sql.table(sink.database(), LedgerTable.NAME);
    (makesTables
            ? List.of("SELECT", "INSERT", "ALTER TABLE", "CREATE TABLE", "DROP TABLE")
            : List.of("SELECT", "INSERT", "CREATE TABLE"))
        .forEach(grant -> needed.add(grant + " ON " + own));
    arrivals.forEach(
        arrival ->
            needed.add(
                "INSERT ON "
                    + Sql.table(
                        arrival.target().name().database(), arrival.target().name().name())));
    try (ClickHouse clickHouse = new ClickHouse(sink)) {
      if (clickHouse
          .query("SELECT name FROM system.databases WHERE name = " + Sql.text(sink.database()))
          .isEmpty()) {
        needed.add("CREATE DATABASE ON " + Sql.name(sink.database()) + ".*");
      }
      return needed.stream()
          .filter(grant -> !clickHouse.query("CHECK GRANT " + grant).equals(List.of(List.of("1"))))
          .map(
              grant ->
                  Finding.error(
                      "clickhouse-access",
                      "",
                      "The ClickHouse user lacks " + grant + ".",
                      "run GRANT " + grant + " TO " + Sql.name(sink.username()) + "."))
          .toList();
    } catch (PipelineStop refusal) {
      return List.of(
          Finding.of(
              Finding.Severity.INFO,
              "clickhouse-access",
              "",
              "The user's grants could not be checked. " + refusal.findings().get(0).cause(),
              "see that it has " + String.join("; ", needed) + "."));
    }
  }
}
