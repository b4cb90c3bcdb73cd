package io.millrace.source.enumerator;

import io.millrace.model.Finding;
import io.millrace.model.Generation;
import io.millrace.model.GtidSet;
import io.millrace.model.Ledger;
import io.millrace.model.Ledger.Standing;
import io.millrace.model.Lineage;
import io.millrace.model.PipelineStop;
import io.millrace.model.Progress.Status;
import io.millrace.source.SourceSettings;
import io.millrace.source.Start;
import io.millrace.source.catalog.ColumnChoice;
import io.millrace.source.catalog.Memory;
import io.millrace.source.catalog.ShardCatalog;
import io.millrace.source.catalog.Shards;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.catalog.Survey;
import io.millrace.source.enumerator.Generations.Need;
import io.millrace.source.split.KeyspacePlan;
import io.millrace.source.split.KeyspacePlan.Entry;
import io.millrace.source.split.KeyspacePlan.Since;
import io.millrace.source.split.ShardSplit;
import io.millrace.source.split.StorageId;
import io.millrace.source.split.TablePlan;
import io.millrace.source.vtgate.Vtgate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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

  /**
   * @param starting whether the job is starting, so that the pipeline file may have changed
   */
  Revision revise(
      @Nullable KeyspacePlan last,
      Map<String, Standing> standings,
      Set<String> stale,
      boolean starting) {
    Map<String, Entry> held = last == null ? Map.of() : last.tables();
    Survey survey = survey(last);
    if (last != null && !survey.shards().equals(last.shards())) {
      return untilJoined(last, survey, standings);
    }
    List<Finding> found = new ArrayList<>(survey.findings());
    found.addAll(
        survey.tables().keySet().containsAll(survey.wanted())
            ? surroundings
                .review()
                .reviewAll(
                    survey.layouts(),
                    survey.leftOut(),
                    starting && survey.existing().containsAll(held.keySet()))
            : surroundings.review().review(survey.layouts()));
    Verdicts verdicts = new Verdicts(settings, survey, found, last == null, starting);
    verdicts.judge(held, standings, stale);
    Map<String, Standing> paused = pauseBroken(verdicts.findings(), held, standings);
    if (!paused.equals(standings)) {
      return revise(last, paused, stale, starting);
    }
    PipelineStop.onErrors(verdicts.findings());

    // Positions are read after layouts. A DDL in between makes a reader distrust the layout; in
    // the other order it would make it trust the new layout for old rows.
    Map<String, Entry> entries = new TreeMap<>(verdicts.kept());
    List<ShardSplit> splits = new ArrayList<>();
    if (last == null || !verdicts.needs().isEmpty()) {
      Map<String, Map<String, String>> storageIds = new TreeMap<>();
      survey
          .shards()
          .forEach(shard -> storageIds.put(shard, new ShardCatalog(vtgate, shard).storageIds()));
      Map<String, GtidSet> positions = last == null ? startPositions(survey) : now(survey);
      entries.putAll(take(verdicts.needs(), survey, positions, storageIds, held));
      if (last == null) {
        positions.forEach(
            (shard, position) ->
                splits.add(
                    new ShardSplit(
                        survey.keyspace(),
                        shard,
                        FIRST_EPOCH,
                        position,
                        Map.of(),
                        Map.of(),
                        null,
                        null)));
      }
    }
    List<Finding> findings = new ArrayList<>(verdicts.findings());
    entries.forEach((name, entry) -> findings.addAll(standingWarnings(name, entry)));
    findings.addAll(pauseWarnings(standings));
    List<String> firstTables = last == null ? List.copyOf(survey.existing()) : last.firstTables();
    return new Revision(
        new KeyspacePlan(survey.keyspace(), survey.shards(), firstTables, entries),
        splits,
        survey.estimatedRows(),
        findings);
  }

  /**
   * The readers are still on shards that a reshard has replaced, so no generation can begin. A
   * table that needs one waits.
   */
  private Revision untilJoined(KeyspacePlan last, Survey survey, Map<String, Standing> standings) {
    Map<String, Entry> entries = new TreeMap<>(last.tables());
    entries.replaceAll(
        (table, entry) ->
            entry.status() == Status.DROPPED || standings.get(table) == Standing.CURRENT
                ? entry
                : entry.with(entry.lineage(), Status.HELD));
    List<Finding> findings = new ArrayList<>(pauseWarnings(standings));
    findings.add(
        Finding.warning(
            "resharding",
            "",
            "The keyspace now has the shards %s, and the job is still reading %s to their end."
                .formatted(survey.shards(), last.shards()),
            "none is needed. Keep the old shards until this warning is gone."));
    return new Revision(
        new KeyspacePlan(last.keyspace(), last.shards(), last.firstTables(), entries),
        List.of(),
        survey.estimatedRows(),
        findings);
  }

  /**
   * Returns the standings with those tables paused that errors are about, if the pipeline wants
   * that.
   */
  private Map<String, Standing> pauseBroken(
      List<Finding> findings, Map<String, Entry> held, Map<String, Standing> standings) {
    Map<String, Standing> next = new HashMap<>(standings);
    for (Finding finding : settings.pausesBrokenTables() ? findings : List.<Finding>of()) {
      if (finding.isError()
          && held.containsKey(finding.table())
          && next.put(finding.table(), Standing.PAUSED) != Standing.PAUSED) {
        ledger.pause(finding.table(), finding);
      }
    }
    return next;
  }

  private List<Finding> pauseWarnings(Map<String, Standing> standings) {
    return !standings.containsValue(Standing.PAUSED)
        ? List.of()
        : new TreeMap<>(ledger.pauses())
            .entrySet().stream()
                .filter(pause -> standings.containsKey(pause.getKey()))
                .map(
                    pause ->
                        Finding.warning(
                            "table-paused",
                            pause.getKey(),
                            "Table %s is paused, and its target falls behind. %s"
                                .formatted(pause.getKey(), pause.getValue().cause()),
                            "%s'millrace resume PIPELINE %s' copies it again."
                                .formatted(
                                    pause.getValue().fix().isEmpty()
                                        ? ""
                                        : pause.getValue().fix() + " Then ",
                                    pause.getKey())))
                .toList();
  }

  private List<Finding> standingWarnings(String table, Entry entry) {
    if (entry.status() == Status.DROPPED) {
      return List.of();
    }
    Lineage lineage = entry.lineage();
    List<Finding> warnings =
        new ArrayList<>(
            ColumnChoice.warnings(
                table, lineage, settings.selectionOf(table, lineage.formerTables())));
    Generations.standingWarning(entry.plan()).ifPresent(warnings::add);
    return warnings;
  }

  private Survey survey(@Nullable KeyspacePlan last) {
    if (last == null) {
      return Survey.of(vtgate, settings, Memory.freshStart(ledger.lineages()));
    }
    if (!last.keyspace().equals(settings.keyspace())) {
      throw new PipelineStop(
          "foreign-state",
          "",
          "The saved state is of keyspace %s, not %s."
              .formatted(last.keyspace(), settings.keyspace()),
          "give each pipeline its own --state-dir.");
    }
    Map<String, Lineage> lineages = new TreeMap<>();
    last.tables().forEach((table, entry) -> lineages.put(table, entry.lineage()));
    return Survey.of(
        vtgate,
        settings,
        new Memory(table -> !last.firstTables().contains(table), lineages, Map.of()));
  }

  private Map<String, Entry> take(
      Map<String, Need> needs,
      Survey survey,
      Map<String, GtidSet> positions,
      Map<String, Map<String, String>> storageIds,
      Map<String, Entry> held) {
    Map<String, Entry> entries = new TreeMap<>();
    Map<String, Integer> numbers = new TreeMap<>();
    needs
        .keySet()
        .forEach(
            name ->
                numbers.put(
                    name,
                    held.containsKey(name) ? held.get(name).plan().generation().number() : 0));
    Map<String, Generation> generations = ledger.claim(numbers);
    long began = Instant.now().getEpochSecond();
    needs.forEach(
        (name, need) -> {
          SourceTable table = Objects.requireNonNull(survey.tables().get(name));
          Generation generation = Objects.requireNonNull(generations.get(name));
          Map<String, Since> since = new TreeMap<>();
          for (String shard : table.shardsOf(survey.shards())) {
            since.put(
                shard,
                new Since(
                    Objects.requireNonNull(positions.get(shard)),
                    Optional.ofNullable(storageIds.getOrDefault(shard, Map.of()).get(name))
                        .map(id -> new StorageId(id, null))
                        .orElse(null)));
          }
          boolean afterGap =
              held.containsKey(name) || (surroundings.ledger() != null && generation.number() > 1);
          TablePlan plan = new TablePlan(table, generation, need.copy(), began, afterGap);
          entries.put(name, new Entry(plan, since, table.lineage(), Status.ACTIVE));
          if (held.containsKey(name)) {
            LOG.info("{} starts anew: {}.", name, need.reason());
          }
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
    LOG.info("Starting at source.start. The live tables are assumed to be as they were there.");
    return at.positions();
  }

  private Map<String, GtidSet> now(Survey survey) {
    return Shards.positions(vtgate, survey.shards());
  }
}
