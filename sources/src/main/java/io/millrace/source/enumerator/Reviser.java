package io.millrace.source.enumerator;

import io.millrace.model.Finding;
import io.millrace.model.Generation;
import io.millrace.model.GtidSet;
import io.millrace.model.Ledger;
import io.millrace.model.Ledger.Standing;
import io.millrace.model.PipelineStop;
import io.millrace.source.SourceSettings;
import io.millrace.source.Start;
import io.millrace.source.catalog.Shards;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.catalog.Survey;
import io.millrace.source.split.KeyspacePlan;
import io.millrace.source.split.KeyspacePlan.Entry;
import io.millrace.source.split.ShardSplit;
import io.millrace.source.split.TablePlan;
import io.millrace.source.vtgate.VitessErrors;
import io.millrace.source.vtgate.Vtgate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the next plan from the last one and the live keyspace. Nothing is claimed if it refuses.
 */
record Reviser(
    Vtgate vtgate, SourceSettings settings, Ledger ledger, Planner.Surroundings surroundings) {
  private static final Logger LOG = LoggerFactory.getLogger(Reviser.class);
  private static final int FIRST_EPOCH = 1;

  record Revision(
      KeyspacePlan plan,
      List<ShardSplit> newSplits,
      Map<String, Long> estimatedRows,
      List<Finding> findings) {}

  Revision revise(@Nullable KeyspacePlan last, Map<String, Standing> standings, Set<String> stale) {
    Map<String, Entry> held = last == null ? Map.of() : last.tables();
    Survey survey = survey(last);
    List<Finding> findings = new ArrayList<>(survey.findings());
    findings.addAll(surroundings.review().review(survey.layouts()));

    Map<String, Entry> entries = new TreeMap<>();
    Map<String, Boolean> copies = new TreeMap<>();
    Map<String, String> reasons = new TreeMap<>();
    boolean copyWanted = settings.start() instanceof Start.Copy;
    for (SourceTable table : survey.tables().values()) {
      String name = table.name();
      Entry entry = held.get(name);
      if (entry == null) {
        copies.put(name, copyWanted);
        continue;
      }
      Standing standing = standings.getOrDefault(name, Standing.CURRENT);
      Generations.Decision decision =
          Generations.decide(entry.plan(), table, standing, stale.contains(name), copyWanted);
      if (decision instanceof Generations.TakeNext next) {
        copies.put(name, next.copy());
        reasons.put(name, next.reason());
      } else if (decision instanceof Generations.Refuse refusal) {
        findings.add(refusal.finding());
      } else {
        entries.put(name, entry);
      }
    }
    // A table that is being read can wait for a DDL to reach every shard; a new one is refused.
    findings.replaceAll(
        finding ->
            survey.unsettled().containsKey(finding.table()) && !held.containsKey(finding.table())
                ? finding.asError()
                : finding);
    held.forEach(
        (name, entry) -> {
          if (survey.unsettled().containsKey(name)) {
            entries.put(name, entry);
          } else if (!survey.existing().contains(name)) {
            LOG.warn("{}", dropped(name));
          }
        });
    if (last == null
        && survey.tables().isEmpty()
        && findings.stream().noneMatch(Finding::isError)) {
      findings.add(nothingSelected());
    }
    PipelineStop.onErrors(findings);

    // Positions are read after layouts. A DDL in between makes a reader distrust the layout; in
    // the other order it would make it trust the new layout for old rows.
    Map<String, GtidSet> positions =
        last == null ? startPositions(survey) : copies.isEmpty() ? Map.of() : now(survey);
    entries.putAll(take(copies, survey, positions, held.keySet()));
    reasons.forEach((name, reason) -> LOG.info("{} starts anew: {}.", name, reason));
    entries.values().forEach(e -> Generations.standingWarning(e.plan()).ifPresent(findings::add));

    List<String> firstTables = last == null ? List.copyOf(survey.existing()) : last.firstTables();
    List<ShardSplit> splits = new ArrayList<>();
    if (last == null) {
      positions.forEach(
          (shard, position) ->
              splits.add(
                  new ShardSplit(survey.keyspace(), shard, FIRST_EPOCH, position, Map.of())));
    }
    return new Revision(
        new KeyspacePlan(survey.keyspace(), survey.shards(), firstTables, entries),
        splits,
        survey.estimatedRows(),
        findings);
  }

  private Survey survey(@Nullable KeyspacePlan last) {
    if (last == null) {
      return Survey.of(vtgate, settings);
    }
    if (!last.keyspace().equals(settings.keyspace())) {
      throw new PipelineStop(
          "foreign-state",
          "",
          "The saved state is of keyspace %s, not %s."
              .formatted(last.keyspace(), settings.keyspace()),
          "give each pipeline its own --state-dir.");
    }
    Set<String> known = new TreeSet<>(last.firstTables());
    known.addAll(last.tables().keySet());
    Survey survey = Survey.of(vtgate, settings, table -> !known.contains(table));
    if (!survey.shards().equals(last.shards())) {
      throw new PipelineStop(
          "resharded",
          "",
          "The saved state is of the shards %s, and the keyspace now has %s."
              .formatted(last.shards(), survey.shards()),
          VitessErrors.START_AFRESH);
    }
    return survey;
  }

  private Map<String, Entry> take(
      Map<String, Boolean> copies, Survey survey, Map<String, GtidSet> now, Set<String> held) {
    Map<String, Entry> entries = new TreeMap<>();
    if (copies.isEmpty()) {
      return entries;
    }
    Map<String, Generation> generations = ledger.claim(copies.keySet());
    long began = Instant.now().getEpochSecond();
    copies.forEach(
        (name, copy) -> {
          SourceTable table = Objects.requireNonNull(survey.tables().get(name));
          Generation generation = Objects.requireNonNull(generations.get(name));
          Map<String, GtidSet> since = new TreeMap<>(now);
          since.keySet().retainAll(table.shardsOf(survey.shards()));
          boolean afterGap =
              held.contains(name) || (surroundings.ledger() != null && generation.number() > 1);
          entries.put(
              name, new Entry(new TablePlan(table, generation, copy, began, afterGap), since));
        });
    return entries;
  }

  private Map<String, GtidSet> startPositions(Survey survey) {
    if (!(settings.start() instanceof Start.At at)) {
      return now(survey);
    }
    if (!at.positions().keySet().equals(Set.copyOf(survey.shards()))) {
      throw new PipelineStop(
          "start-position",
          "",
          "source.start names the shards %s, and keyspace %s has %s."
              .formatted(
                  new TreeSet<>(at.positions().keySet()), survey.keyspace(), survey.shards()),
          "give a position for each shard.");
    }
    return at.positions();
  }

  private Map<String, GtidSet> now(Survey survey) {
    return Shards.positions(vtgate, survey.shards());
  }

  private static Finding dropped(String table) {
    return Finding.warning(
        "table-dropped",
        table,
        "Table " + table + " no longer exists. Its target keeps its rows.",
        "drop the target if nobody needs it.");
  }

  private Finding nothingSelected() {
    return Finding.error(
        "no-tables",
        "",
        "Keyspace " + settings.keyspace() + " has no table that is selected.",
        "create one, or check exclude-tables.");
  }
}
