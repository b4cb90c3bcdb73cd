package io.millrace.source.reader;

import static java.util.Objects.requireNonNullElse;

import io.millrace.model.Finding;
import io.millrace.model.GtidSet;
import io.millrace.model.KeyRange;
import io.millrace.model.Lineage;
import io.millrace.model.Mode;
import io.millrace.model.Origin;
import io.millrace.model.Progress;
import io.millrace.model.Progress.Phase;
import io.millrace.model.Rows;
import io.millrace.model.StreamEvent;
import io.millrace.model.TableLayout;
import io.millrace.source.split.Journal;
import io.millrace.source.split.KeyspacePlan;
import io.millrace.source.split.ShardReport;
import io.millrace.source.split.ShardSplit;
import io.millrace.source.split.TablePlan;
import io.millrace.source.split.TableState;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The progress of one shard, which moves only after the rows that it covers have been emitted. It
 * does no I/O, and only the task thread uses it.
 */
final class ShardState {
  private static final Logger LOG = LoggerFactory.getLogger(ShardState.class);

  private final ShardSplit restored;
  private final Function<TablePlan, Origin> origins;
  private final Map<String, TableState> tables;

  /** Tables whose phase ends at a position, so that most steps need not look at any table. */
  private final Set<String> awaitingPosition = new HashSet<>();

  private final Map<String, Long> changedAt;
  private final Set<Finding> findings = new LinkedHashSet<>();
  private final Map<String, Finding> broken = new TreeMap<>();
  private @Nullable Journal journal;
  private GtidSet position;
  private Map<String, List<String>> shadows;
  private boolean unsure = true;
  private boolean planned;
  private boolean phasesChanged;
  private long currentAsOf;
  private long changes;
  private long schemaEvents;

  ShardState(ShardSplit split, Function<TablePlan, Origin> origins) {
    restored = split;
    this.origins = origins;
    tables = new TreeMap<>(split.tables());
    position = split.position();
    shadows = split.shadows();
    journal = split.journal();
    changedAt = new TreeMap<>(requireNonNullElse(split.changedAt(), Map.of()));
  }

  /** Takes on new generations. The first plan after a restore also repeats Layout and Copied. */
  void adopt(KeyspacePlan plan, Consumer<StreamEvent> out) {
    Map<String, TableState> held = new TreeMap<>(tables);
    tables.clear();
    awaitingPosition.clear();
    plan.tables()
        .forEach(
            (name, entry) -> {
              KeyspacePlan.Since since = entry.since().get(restored.shard());
              if (since != null) {
                adopt(entry, since, Optional.ofNullable(held.get(name)), out);
              }
            });
    planned = true;
    phasesChanged = true;
    passMarks(out);
  }

  private void adopt(
      KeyspacePlan.Entry entry,
      KeyspacePlan.Since since,
      Optional<TableState> held,
      Consumer<StreamEvent> out) {
    Optional<TableState> kept =
        held.filter(state -> state.plan().generation().equals(entry.plan().generation()));
    TableState state =
        kept.orElse(
            new TableState(
                entry.plan(), since.storage(), Phase.WAITING, since.position(), null, 0));
    boolean news = kept.isEmpty() || !planned;
    if (entry.status() == Progress.Status.DROPPED) {
      news |= state.phase() != Phase.DROPPED;
      state = state.in(Phase.DROPPED, position);
    } else if (entry.status() == Progress.Status.HELD) {
      broken.remove(entry.plan().table().name());
      state = state.in(Phase.STALE, position);
    } else if (entry.status() == Progress.Status.PAUSED && !planned) {
      // It may be paused for changes that this shard cannot read either.
      state = state.in(Phase.STALE, position);
    }
    put(state);
    if (news && state.phase() != Phase.STALE) {
      announceLayout(state, out);
      announceIfCopied(state, out);
    }
  }

  void apply(Step step, Consumer<StreamEvent> out) {
    step.rows().forEach(out);
    if (step instanceof Step.Changes read) {
      position = read.position();
      currentAsOf = Math.max(currentAsOf, read.currentAsOf());
      changes += read.rows().stream().mapToLong(Rows::count).sum();
      schemaEvents += read.schemaEvents();
      unsure = read.unsure();
      shadows = read.shadows();
      read.updates().values().forEach(update -> follow(update, out));
    } else if (step instanceof Step.CopiedRows copied) {
      tables.put(
          copied.table(),
          stateOf(copied.table())
              .in(Phase.COPYING, copied.snapshot())
              .copiedUpTo(copied.lastKey(), copied.total()));
    } else if (step instanceof Step.CopyEnded ended) {
      put(
          stateOf(ended.table())
              .copiedUpTo(null, ended.total())
              .in(Phase.SCANNED, ended.snapshot()));
    } else if (step instanceof Step.CopyAbandoned abandoned) {
      leaveOut(abandoned.table(), abandoned.reason());
    } else if (step instanceof Step.Ended ended) {
      journal = ended.journal();
      phasesChanged = true;
    } else if (step instanceof Step.Noticed noticed) {
      findings.add(noticed.finding());
    } else if (step instanceof Step.Broken reasons) {
      broken.putAll(reasons.reasons());
    }
    passMarks(out);
  }

  private void follow(TableUpdate update, Consumer<StreamEvent> out) {
    String name = update.table().name();
    TableState before = stateOf(name);
    TableState after = before.as(before.plan().with(update.table()), update.storage());
    put(after);
    if (!after.plan().equals(before.plan())) {
      changedAt.put(name, (currentAsOf == 0 ? System.currentTimeMillis() : currentAsOf) / 1000);
    }
    if (update.stale() != null) {
      leaveOut(name, update.stale());
    } else if (!after.plan().equals(before.plan())) {
      if (before.phase() == Phase.STREAMING) {
        announceLayout(after, out);
      } else {
        leaveOut(name, "it was altered during its copy");
      }
    }
  }

  /** Whether {@link #binlogTask} or {@link #nextCopy} may have changed since the last call. */
  boolean takePhaseChange() {
    boolean changed = phasesChanged;
    phasesChanged = false;
    return changed;
  }

  BinlogWorker.Task binlogTask() {
    Map<String, TablePlan> streamed = new TreeMap<>();
    Set<GtidSet> stops = new HashSet<>();
    tables.forEach(
        (name, state) -> {
          if (state.isStreamed()) {
            streamed.put(name, state.plan());
          } else if (state.phase() == Phase.WAITING) {
            stops.add(state.mark());
          }
        });
    return new BinlogWorker.Task(streamed, stops);
  }

  /** The snapshots that the binlog stream has yet to pass. */
  List<GtidSet> snapshotsAhead() {
    return tables.values().stream()
        .filter(state -> state.phase() == Phase.SCANNED)
        .map(TableState::mark)
        .toList();
  }

  /** The user's own table has no versions, so a copied row must not arrive after a change to it. */
  boolean binlogWaits() {
    return copying().anyMatch(state -> state.plan().table().mode() == Mode.CONNECT);
  }

  /** Those that hold the binlog up come first. */
  Optional<TableState> nextCopy() {
    return copying()
        .min(Comparator.comparing(state -> state.plan().table().mode() != Mode.CONNECT));
  }

  private Stream<TableState> copying() {
    return tables.values().stream().filter(state -> state.phase() == Phase.COPYING);
  }

  boolean isCopying(TablePlan plan) {
    TableState state = tables.get(plan.table().name());
    return state != null && state.phase() == Phase.COPYING && state.plan().equals(plan);
  }

  BinlogWorker.Place place() {
    Map<String, TableUpdate> streamed = new TreeMap<>();
    tables.forEach(
        (name, state) -> {
          if (state.isStreamed()) {
            streamed.put(name, new TableUpdate(state.plan().table(), state.storage(), null));
          }
        });
    return new BinlogWorker.Place(position, streamed, shadows);
  }

  ShardSplit toSplit() {
    return new ShardSplit(
        restored.keyspace(),
        restored.shard(),
        restored.epoch(),
        position,
        tables,
        shadows,
        journal,
        changedAt.isEmpty() ? null : Map.copyOf(changedAt));
  }

  boolean hasEnded() {
    return journal != null;
  }

  ShardReport toReport(long retries) {
    return new ShardReport(
        restored.shard(),
        toProgress(retries),
        hasEnded() ? toSplit() : null,
        List.copyOf(findings),
        Map.copyOf(broken));
  }

  Progress.Shard toProgress(long retries) {
    Map<String, Progress.TableOnShard> progress = new TreeMap<>();
    tables.forEach(
        (name, state) ->
            progress.put(
                name,
                new Progress.TableOnShard(
                    state.plan().generation().number(),
                    state.phase(),
                    state.copiedRows(),
                    changedLineage(state),
                    changedAt.get(name))));
    return new Progress.Shard(
        position, currentAsOf, changes, retries, schemaEvents, unsure, progress);
  }

  private static @Nullable Lineage changedLineage(TableState state) {
    Lineage lineage = state.plan().table().lineage();
    return lineage.changes() > 0 ? lineage : null;
  }

  private void announceLayout(TableState state, Consumer<StreamEvent> out) {
    TablePlan plan = state.plan();
    Origin origin = origins.apply(plan);
    if (state.phase() == Phase.DROPPED) {
      TableLayout gone =
          new TableLayout(
              restored.keyspace(), origin.table(), List.of(), List.of(), origin.layout().history());
      origin = new Origin(gone, origin.shard(), origin.epoch(), origin.generation());
    }
    out.accept(new StreamEvent.Layout(origin, rangeOf(plan), plan.copy()));
  }

  private KeyRange rangeOf(TablePlan plan) {
    return plan.table().reference() ? KeyRange.ALL : KeyRange.ofShard(restored.shard());
  }

  private void passMarks(Consumer<StreamEvent> out) {
    for (String name : Set.copyOf(awaitingPosition)) {
      TableState state = stateOf(name);
      if (position.contains(state.mark())) {
        // A copy's snapshot must hold all that the binlog stream has skipped.
        boolean copies = state.phase() == Phase.WAITING && state.plan().copy();
        TableState next = state.in(copies ? Phase.COPYING : Phase.STREAMING, position);
        put(next);
        announceIfCopied(next, out);
      }
    }
  }

  private void announceIfCopied(TableState state, Consumer<StreamEvent> out) {
    TablePlan plan = state.plan();
    if (state.phase() == Phase.STREAMING && plan.copy()) {
      out.accept(new StreamEvent.Copied(origins.apply(plan), rangeOf(plan), state.copiedRows()));
    }
  }

  private void leaveOut(String table, String reason) {
    LOG.info("{} is paused on shard {}: {}.", table, restored.shard(), reason);
    put(stateOf(table).in(Phase.STALE, position));
  }

  private void put(TableState state) {
    String name = state.plan().table().name();
    tables.put(name, state);
    phasesChanged = true;
    if (state.phase() == Phase.WAITING || state.phase() == Phase.SCANNED) {
      awaitingPosition.add(name);
    } else {
      awaitingPosition.remove(name);
    }
  }

  private TableState stateOf(String table) {
    return Objects.requireNonNull(tables.get(table), table);
  }
}
