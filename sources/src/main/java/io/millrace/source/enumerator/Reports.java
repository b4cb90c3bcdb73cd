package io.millrace.source.enumerator;

import io.millrace.model.Finding;
import io.millrace.model.Ledger;
import io.millrace.model.Progress;
import io.millrace.model.Progress.Status;
import io.millrace.source.split.KeyspacePlan;
import io.millrace.source.split.ShardReport;
import io.millrace.source.split.ShardSplit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the readers last said of their shards. For the planner's thread. */
final class Reports {
  private static final Logger LOG = LoggerFactory.getLogger(Reports.class);

  private final Map<String, Progress.Shard> shards = new HashMap<>();
  private final Map<String, ShardSplit> ended = new TreeMap<>();
  private final Map<String, Finding> broken = new TreeMap<>();
  private final Set<Finding> noticed = new CopyOnWriteArraySet<>();

  void add(ShardReport report, KeyspacePlan plan) {
    shards.put(report.shard(), report.progress());
    ended.compute(report.shard(), (shard, earlier) -> report.ended());
    report.findings().stream().filter(noticed::add).forEach(finding -> LOG.warn("{}", finding));
    // A report can be older than the pause that it asked for, and than the end of that pause.
    report
        .broken()
        .forEach(
            (table, reason) -> {
              KeyspacePlan.Entry entry = plan.tables().get(table);
              Progress.TableOnShard part = report.progress().tables().get(table);
              if (entry != null
                  && part != null
                  && entry.status() != Status.HELD
                  && part.generation() == entry.plan().generation().number()) {
                broken.put(table, reason);
              }
            });
  }

  /** The splits that have read a reshard's journal. */
  Map<String, ShardSplit> ended() {
    return Collections.unmodifiableMap(ended);
  }

  void forget(List<String> replaced) {
    ended.keySet().removeAll(replaced);
    shards.keySet().removeAll(replaced);
  }

  void pauseBroken(Ledger ledger) {
    broken.forEach(ledger::pause);
    broken.clear();
  }

  /** For any thread. */
  int findingCount() {
    return noticed.size();
  }

  long schemaEvents() {
    return shards.values().stream().mapToLong(Progress.Shard::schemaEvents).sum();
  }

  Progress progress(String run, Reviser.Revision revision) {
    Map<String, Progress.Table> tables = new TreeMap<>();
    revision
        .plan()
        .tables()
        .forEach(
            (name, entry) ->
                tables.put(
                    name,
                    new Progress.Table(
                        entry.plan().generation(),
                        List.copyOf(new TreeSet<>(entry.since().keySet())),
                        entry.lineage(),
                        entry.plan().copy(),
                        entry.status(),
                        revision.estimatedRows().getOrDefault(name, 0L))));
    return new Progress(
        run,
        revision.plan().shards(),
        revision.plan().firstTables(),
        tables,
        Map.copyOf(shards),
        Stream.concat(revision.findings().stream(), noticed.stream()).toList());
  }

  Set<String> staleTables(KeyspacePlan plan) {
    Set<String> stale = new TreeSet<>(plan.tables().keySet());
    stale.removeIf(
        table -> reportsOn(table, plan).noneMatch(part -> part.phase() == Progress.Phase.STALE));
    return stale;
  }

  KeyspacePlan withLatestLineages(KeyspacePlan plan) {
    Map<String, KeyspacePlan.Entry> entries = new TreeMap<>(plan.tables());
    entries.replaceAll(
        (table, entry) ->
            entry.with(
                reportsOn(table, plan)
                    .flatMap(part -> Stream.ofNullable(part.lineage()))
                    .reduce(
                        entry.lineage(),
                        (one, other) -> other.changes() > one.changes() ? other : one),
                entry.status()));
    return new KeyspacePlan(plan.keyspace(), plan.shards(), plan.firstTables(), entries);
  }

  /** What the shards say of a table's present generation. */
  private Stream<Progress.TableOnShard> reportsOn(String table, KeyspacePlan plan) {
    int generation = Objects.requireNonNull(plan.tables().get(table)).plan().generation().number();
    return shards.values().stream()
        .flatMap(shard -> Stream.ofNullable(shard.tables().get(table)))
        .filter(part -> part.generation() == generation);
  }
}
