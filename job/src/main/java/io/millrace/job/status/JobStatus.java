package io.millrace.job.status;

import static io.millrace.job.console.JsonOutput.object;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.millrace.check.ConnectSettings;
import io.millrace.job.config.Pipeline;
import io.millrace.job.console.Console;
import io.millrace.job.console.JsonOutput;
import io.millrace.model.Finding;
import io.millrace.model.GtidSet;
import io.millrace.model.Json;
import io.millrace.model.Progress;
import io.millrace.sink.ledger.ClickHouseLedger;
import io.millrace.transform.shape.Vgtid;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A job as its last report shows it. No I/O.
 *
 * @param age of that report
 * @param pending the tables that have a copy or a sweep under way
 * @param server Debezium's topic prefix
 */
record JobStatus(
    String pipeline,
    String keyspace,
    String server,
    String state,
    Duration age,
    Progress progress,
    Set<String> pending,
    List<Finding> findings) {
  /** A job reports every few seconds, whatever its checkpoints do. */
  private static final Duration SILENCE = Duration.ofSeconds(30);

  static JobStatus of(Pipeline pipeline, ClickHouseLedger.Report report, ClickHouseLedger ledger) {
    Progress progress = report.progress();
    ConnectSettings connect = pipeline.connect();
    boolean stopped = ledger.hasStopped(progress.run());
    List<Finding> failure = stopped ? ledger.failure() : List.of();
    return new JobStatus(
        pipeline.name(),
        pipeline.source().settings().keyspace(),
        connect == null ? pipeline.name() : connect.compile().connector().prefix(),
        stopped
            ? (failure.isEmpty() ? "stopped" : "failed")
            : report.age().compareTo(SILENCE) > 0 ? "silent" : "running",
        report.age(),
        progress,
        ledger.pendingTables(progress),
        Stream.of(failure, progress.findings(), ledger.raisedFindings(progress))
            .flatMap(List::stream)
            .distinct()
            .toList());
  }

  boolean hasErrors() {
    return findings.stream().anyMatch(Finding::isError);
  }

  /**
   * The checkpointed position as Connect stores it. There is none to go on from while a copy is
   * under way, or a paused table's changes are skipped.
   */
  Optional<Map<String, Object>> offsets() {
    if (!pending.isEmpty()
        || progress.pausedTables() > 0
        || !progress.shards().keySet().containsAll(progress.shardNames())) {
      return Optional.empty();
    }
    Map<String, GtidSet> positions =
        progress.shardNames().stream()
            .collect(
                toMap(
                    shard -> shard,
                    shard -> requireNonNull(progress.shards().get(shard)).position()));
    return Optional.of(
        object(
            "offsets",
            List.of(
                object(
                    "partition",
                    object("server", server),
                    "offset",
                    object("vgtid", Vgtid.of(keyspace, positions))))));
  }

  String text() {
    List<String> lines = new ArrayList<>();
    lines.add("%s: %s; its last report is %s s old".formatted(pipeline, state, age.toSeconds()));
    progress
        .shardNames()
        .forEach(
            shard ->
                lines.add(
                    "shard %s: lag %s"
                        .formatted(
                            shard, lagOf(shard).map(seconds -> seconds + " s").orElse("unknown"))));
    new TreeMap<>(progress.tables())
        .forEach(
            (name, table) ->
                lines.add(
                    "table %s: %s, %s copied%s"
                        .formatted(
                            name,
                            phaseOf(name, table),
                            Console.count(progress.copiedRows(name), "row"),
                            changedAt(name).map(", last schema change at "::concat).orElse(""))));
    findings.forEach(finding -> lines.add(finding.toString()));
    offsets()
        .ifPresent(offsets -> lines.add("position, as Debezium's offsets: " + Json.write(offsets)));
    return String.join("\n", lines);
  }

  Map<String, Object> json() {
    return object(
        "pipeline",
        pipeline,
        "state",
        state,
        "reportAgeSeconds",
        age.toSeconds(),
        "shards",
        progress.shardNames().stream()
            .map(
                shard ->
                    object(
                        "name",
                        shard,
                        "lagSeconds",
                        lagOf(shard).orElse(null),
                        "position",
                        Optional.ofNullable(progress.shards().get(shard))
                            .map(part -> part.position().toString())
                            .orElse(null)))
            .toList(),
        "tables",
        new TreeMap<>(progress.tables())
            .entrySet().stream()
                .map(
                    table ->
                        object(
                            "name",
                            table.getKey(),
                            "phase",
                            phaseOf(table.getKey(), table.getValue()),
                            "copiedRows",
                            progress.copiedRows(table.getKey()),
                            "lastSchemaChange",
                            changedAt(table.getKey()).orElse(null)))
                .toList(),
        "findings",
        findings.stream().map(JsonOutput::of).toList(),
        "offsets",
        offsets().map(offsets -> offsets.get("offsets")).orElse(null));
  }

  private String phaseOf(String name, Progress.Table table) {
    return switch (table.status()) {
      case ACTIVE -> pending.contains(name) ? "copying" : "streaming";
      case PAUSED, HELD -> "paused";
      case DROPPED -> "dropped";
    };
  }

  private Optional<String> changedAt(String table) {
    return progress.changedAt(table).map(seconds -> Instant.ofEpochSecond(seconds).toString());
  }

  /** Up to now, so that a job which has died does not look current. */
  private Optional<Long> lagOf(String shard) {
    return Optional.ofNullable(progress.shards().get(shard))
        .map(Progress.Shard::currentAsOf)
        .filter(millis -> millis > 0)
        .map(millis -> Math.max(0, System.currentTimeMillis() - millis) / 1000);
  }
}
