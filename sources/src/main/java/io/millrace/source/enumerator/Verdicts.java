package io.millrace.source.enumerator;

import io.millrace.model.Finding;
import io.millrace.model.Ledger.Standing;
import io.millrace.model.Progress.Status;
import io.millrace.source.SourceSettings;
import io.millrace.source.Start;
import io.millrace.source.TableSelection;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.catalog.Survey;
import io.millrace.source.enumerator.Generations.Need;
import io.millrace.source.split.KeyspacePlan.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Decides for each table whether it goes on, takes a new generation, pauses, or stops the job. The
 * live table counts only for a new generation: readers that are behind have their own. No I/O.
 */
final class Verdicts {
  /** What a later DDL can mend, so that after the first start the other tables need not wait. */
  private static final Set<String> PAUSING =
      Set.of("no-key", "not-innodb", "view", "shards-differ");

  private final SourceSettings settings;
  private final Survey survey;
  private final List<Finding> found;
  private final boolean firstStart;
  private final boolean starting;
  private final boolean copyWanted;
  private final Map<String, Entry> kept = new TreeMap<>();
  private final Map<String, Need> needs = new TreeMap<>();
  private final List<Finding> findings = new ArrayList<>();

  /**
   * @param found what the survey and the sink say of the live tables
   */
  Verdicts(
      SourceSettings settings,
      Survey survey,
      List<Finding> found,
      boolean firstStart,
      boolean starting) {
    this.settings = settings;
    this.survey = survey;
    this.found = found;
    this.firstStart = firstStart;
    this.starting = starting;
    copyWanted = settings.start() instanceof Start.Copy;
  }

  Map<String, Entry> kept() {
    return kept;
  }

  Map<String, Need> needs() {
    return needs;
  }

  List<Finding> findings() {
    return findings;
  }

  void judge(Map<String, Entry> held, Map<String, Standing> standings, Set<String> stale) {
    found.stream()
        .filter(finding -> !survey.wanted().contains(finding.table()))
        .forEach(findings::add);
    for (String table : survey.wanted()) {
      Entry entry = held.get(table);
      if (entry != null && standings.get(table) == Standing.PAUSED) {
        kept.put(table, entry.with(entry.lineage(), Status.HELD));
      } else if (entry == null) {
        // A table that is created later is small, and all its rows are changes since the start.
        start(table, new Need(copyWanted || !starting, true, "it is new"));
      } else {
        judgeHeld(
            table,
            entry.with(entry.plan().table().reselected(entry.lineage(), settings), entry.status()),
            standings.getOrDefault(table, Standing.CURRENT),
            stale.contains(table));
      }
    }
    held.forEach(
        (table, entry) -> {
          if (!survey.existing().contains(table)) {
            judgeVanished(
                table, entry, stale.contains(table) || standings.get(table) != Standing.CURRENT);
          }
        });
    if (firstStart
        && survey.wanted().isEmpty()
        && !settings.includeNewTables()
        && findings.stream().noneMatch(Finding::isError)) {
      findings.add(
          Finding.error(
              "no-tables",
              "",
              "Keyspace " + settings.keyspace() + " has no table that is selected.",
              "create one, check exclude-tables, or turn on source.include-new-tables."));
    }
  }

  private void judgeHeld(String table, Entry entry, Standing standing, boolean stale) {
    TableSelection selection = settings.selectionOf(table, entry.lineage().formerTables());
    Optional<Need> need =
        Generations.needOf(entry, selection, standing, stale, copyWanted)
            .or(() -> placementChanged(table, entry));
    if (need.isEmpty()) {
      kept.put(table, entry);
      findingsOf(table).stream()
          .filter(finding -> !finding.isError() || (starting && !PAUSING.contains(finding.rule())))
          .forEach(findings::add);
    } else if (selection.mode().appends() && !need.get().asked()) {
      kept.put(table, entry);
      findings.addAll(findingsOf(table));
      findings.add(Generations.cannotFollow(table, selection.mode(), need.get()));
    } else if (!start(table, need.get())) {
      kept.put(table, entry.with(entry.lineage(), Status.PAUSED));
    }
  }

  /** The VSchema decides a part of the key, and changes with no DDL. */
  private Optional<Need> placementChanged(String table, Entry entry) {
    SourceTable live = survey.tables().get(table);
    SourceTable planned = entry.plan().table();
    boolean changed =
        live != null
            && (live.reference() != planned.reference()
                || (!live.key().equals(planned.key())
                    && live.definition().uniqueKey().equals(planned.definition().uniqueKey())
                    && live.definition().columnNames().containsAll(planned.key())
                    && !planned.key().containsAll(live.key())));
    return changed
        ? Optional.of(new Need(true, false, "the VSchema shards it differently"))
        : Optional.empty();
  }

  /** A shard that is behind reads on until it meets the DROP, or a rename that can be followed. */
  private void judgeVanished(String table, Entry entry, boolean reached) {
    if (!reached && entry.status() == Status.ACTIVE) {
      kept.put(table, entry);
      return;
    }
    kept.put(table, entry.with(entry.lineage(), Status.DROPPED));
  }

  /** Returns whether the table can begin a generation now. */
  private boolean start(String table, Need need) {
    List<Finding> own = findingsOf(table);
    for (Finding finding : own) {
      boolean pauses = !firstStart && finding.isError() && PAUSING.contains(finding.rule());
      findings.add(pauses ? finding.asPause() : finding);
    }
    boolean ready = own.stream().noneMatch(Finding::isError);
    if (ready) {
      needs.put(table, need);
    }
    return ready;
  }

  private List<Finding> findingsOf(String table) {
    List<Finding> own = new ArrayList<>();
    found.stream().filter(finding -> finding.table().equals(table)).forEach(own::add);
    String how = survey.unsettled().get(table);
    if (how != null) {
      own.add(
          Finding.error(
              "shards-differ",
              table,
              "Table " + table + " is not the same on all shards: " + how + ".",
              "apply the same schema to every shard."));
    }
    return own;
  }
}
