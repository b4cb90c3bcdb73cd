package io.millrace.sink.ledger;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import io.millrace.model.Finding;
import io.millrace.model.Generation;
import io.millrace.model.Ledger;
import io.millrace.model.Lineage;
import io.millrace.model.Progress;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.client.Sql;
import io.millrace.sink.ledger.LedgerTable.Entry;
import io.millrace.sink.ledger.LedgerTable.Kind;
import io.millrace.sink.target.Target;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;

/** A pipeline's ledger, kept in the sink's database. */
public final class ClickHouseLedger implements Ledger {
  private static final Kind<Generation> CLAIM = new Kind<>("claim", Generation.class);
  private static final Kind<Progress> PROGRESS = new Kind<>("progress", Progress.class);
  private static final Kind<String> STOPPED = new Kind<>("stopped", String.class);

  private static final Kind<Finding[]> FAILURE = new Kind<>("failure", Finding[].class);

  private final SinkSettings settings;
  private final ClickHouse clickHouse;
  private final LedgerTable table;

  /** A job's last report, and how old it is. */
  public record Report(Progress progress, Duration age) {}

  public ClickHouseLedger(SinkSettings settings) {
    this.settings = settings;
    clickHouse = new ClickHouse(settings);
    table = new LedgerTable(clickHouse, settings);
  }

  /** ClickHouse has no compare-and-set, so a claim is written first and read back after. */
  @Override
  public Map<String, Generation> claim(Map<String, Integer> held) {
    Map<String, Generation> won = new TreeMap<>();
    Set<String> open = new TreeSet<>(held.keySet());
    Map<String, List<Generation>> claims = byTable(CLAIM);
    Map<String, String> uuids = uuids();
    while (!open.isEmpty()) {
      String token = UUID.randomUUID().toString();
      Map<String, Generation> tried = new TreeMap<>();
      for (String name : open) {
        int highest =
            claims.containsKey(name)
                ? highest(claims.get(name))
                : uuids.containsKey(settings.targetOf(name)) ? highestInTarget(name) : 0;
        tried.put(name, new Generation(Math.max(highest, held.getOrDefault(name, 0)) + 1, token));
      }
      table.write(
          CLAIM,
          tried.entrySet().stream()
              .map(claim -> new Entry<>(claim.getKey(), token, claim.getValue()))
              .toList());
      claims = byTable(CLAIM);
      for (Map.Entry<String, Generation> own : tried.entrySet()) {
        Generation mine = own.getValue();
        if (claims.getOrDefault(own.getKey(), List.of()).stream()
            .noneMatch(other -> other.number() >= mine.number() && !other.equals(mine))) {
          won.put(own.getKey(), mine);
          open.remove(own.getKey());
        }
      }
    }
    return won;
  }

  @Override
  public Map<String, Standing> standings(Map<String, Generation> held) {
    Map<String, Standing> standings = new HashMap<>();
    if (held.isEmpty()) {
      return standings;
    }
    Map<String, List<Generation>> claims = byTable(CLAIM);
    // In this order, because a writer creates its target before it records that.
    Map<String, List<WriterLedger.Written>> written = byTable(WriterLedger.WRITTEN);
    Map<String, List<WriterLedger.Request>> requests = byTable(WriterLedger.REQUEST);
    Map<String, Finding> pauses = pauses();
    Map<String, String> uuids = uuids();
    held.forEach(
        (name, mine) -> {
          List<Generation> all = claims.getOrDefault(name, List.of());
          boolean recorded = all.contains(mine);
          String target = settings.targetOf(name);
          boolean targetLost =
              written.getOrDefault(name, List.of()).stream()
                  .filter(entry -> entry.generation() == mine.number())
                  .anyMatch(
                      entry ->
                          !entry.uuid().equals(uuids.get(target))
                              && !entry.uuid().equals(uuids.get(Target.shadowOf(target))));
          if (pauses.containsKey(name)) {
            standings.put(name, Standing.PAUSED);
          } else if (recorded ? highest(all) > mine.number() : highest(all) >= mine.number()) {
            standings.put(name, Standing.SUPERSEDED);
          } else if (requests
              .getOrDefault(name, List.of())
              .contains(new WriterLedger.Request(mine.number()))) {
            standings.put(name, Standing.RECOPY_REQUESTED);
          } else {
            standings.put(name, recorded && !targetLost ? Standing.CURRENT : Standing.LOST);
          }
        });
    return standings;
  }

  @Override
  public void report(Progress progress) {
    table.write(PROGRESS, List.of(new Entry<>("", "", progress)));
  }

  @Override
  public void pause(String name, Finding reason) {
    new WriterLedger(table).pause(name, reason);
  }

  @Override
  public Map<String, Finding> pauses() {
    Map<String, Finding> pauses = new HashMap<>();
    table
        .read(WriterLedger.PAUSE, null)
        .forEach(
            entry ->
                Optional.ofNullable(entry.value().reason())
                    .ifPresent(reason -> pauses.put(entry.table(), reason)));
    return pauses;
  }

  @Override
  public Map<String, Lineage> lineages() {
    return lastReport().map(last -> last.progress().lineages()).orElse(Map.of());
  }

  /** The tables that have ever had a generation. */
  public Set<String> tables() {
    return new TreeSet<>(byTable(CLAIM).keySet());
  }

  /**
   * Ends a pause, and asks for a new copy, which a running job begins within seconds, and any other
   * at its start.
   */
  public void requestRecopy(Set<String> tables) {
    Map<String, List<Generation>> claims = byTable(CLAIM);
    tables.forEach(
        name ->
            new WriterLedger(table)
                .requestRecopy(name, highest(claims.getOrDefault(name, List.of()))));
    // In this order, so that a table whose rows were dropped never goes on without its copy.
    pauses().keySet().stream()
        .filter(tables::contains)
        .forEach(name -> new WriterLedger(table).pause(name, null));
  }

  public Optional<Report> lastReport() {
    return table.read(PROGRESS, null).stream()
        .map(entry -> new Report(entry.value(), entry.age()))
        .findFirst();
  }

  @Override
  public List<Finding> raisedFindings(Progress progress) {
    return table.read(WriterLedger.RAISED, null).stream()
        .filter(
            entry ->
                Optional.ofNullable(progress.tables().get(entry.table()))
                    .filter(plan -> plan.generation().number() == entry.value().generation())
                    .isPresent())
        .map(entry -> entry.value().finding())
        .toList();
  }

  /** What stopped the last run that has ended, if anything did. */
  public List<Finding> failure() {
    return table.read(FAILURE, null).stream().flatMap(entry -> Stream.of(entry.value())).toList();
  }

  /** Records that a run has ended, so that nobody waits for its next report. */
  public void markStopped(String run, List<Finding> errors) {
    table.write(FAILURE, List.of(new Entry<>("", "", errors.toArray(Finding[]::new))));
    table.write(STOPPED, List.of(new Entry<>("", "", run)));
  }

  public boolean hasStopped(String run) {
    return table.read(STOPPED, null).stream().anyMatch(entry -> entry.value().equals(run));
  }

  /** The tables that have a copy, a sweep or a drop under way. A paused one has none. */
  public Set<String> pendingTables(Progress progress) {
    Map<String, List<WriterLedger.Swept>> swept = byTable(WriterLedger.SWEPT);
    Set<String> pending = new TreeSet<>();
    progress
        .tables()
        .forEach(
            (name, plan) -> {
              WriterLedger.Swept sweep = new WriterLedger.Swept(plan.generation().number());
              boolean settled =
                  switch (plan.status()) {
                    case PAUSED, HELD -> true;
                    case DROPPED -> progress.isIn(Progress.Phase.DROPPED, name);
                    case ACTIVE ->
                        progress.isIn(Progress.Phase.STREAMING, name)
                            && (!plan.copy()
                                || swept.getOrDefault(name, List.of()).contains(sweep));
                  };
              if (!settled) {
                pending.add(name);
              }
            });
    return pending;
  }

  @Override
  public void close() {
    clickHouse.close();
  }

  private static int highest(List<Generation> claims) {
    return claims.stream().mapToInt(Generation::number).max().orElse(0);
  }

  /** If the ledger was lost and the target was not, its rows would beat a new generation 1. */
  private int highestInTarget(String sourceTable) {
    return Target.highestGeneration(
        clickHouse, settings.database(), settings.targetOf(sourceTable));
  }

  private Map<String, String> uuids() {
    return clickHouse
        .query(
            "SELECT name, uuid FROM system.tables WHERE database = "
                + Sql.text(settings.database()))
        .stream()
        .collect(toMap(row -> row.get(0), row -> row.get(1)));
  }

  private <T> Map<String, List<T>> byTable(Kind<T> kind) {
    return table.read(kind, null).stream()
        .collect(groupingBy(Entry::table, mapping(Entry::value, toList())));
  }
}
