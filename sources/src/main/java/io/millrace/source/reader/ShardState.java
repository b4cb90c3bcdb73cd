package io.millrace.source.reader;

import io.millrace.model.GtidSet;
import io.millrace.model.KeyRange;
import io.millrace.model.Origin;
import io.millrace.model.Progress;
import io.millrace.model.Progress.Phase;
import io.millrace.model.Rows;
import io.millrace.model.StreamEvent;
import io.millrace.source.split.KeyspacePlan;
import io.millrace.source.split.ShardSplit;
import io.millrace.source.split.TablePlan;
import io.millrace.source.split.TableState;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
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

  private GtidSet position;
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
  }

  /** Takes on new generations. The first plan after a restore also repeats Layout and Copied. */
  void adopt(KeyspacePlan plan, Consumer<StreamEvent> out) {
    Map<String, TableState> held = new TreeMap<>(tables);
    tables.clear();
    awaitingPosition.clear();
    plan.tables()
        .forEach(
            (name, entry) -> {
              GtidSet since = entry.since().get(restored.shard());
              if (since == null) {
                return;
              }
              TableState state = held.get(name);
              boolean isNew =
                  state == null || !state.plan().generation().equals(entry.plan().generation());
              if (state == null || isNew) {
                state = new TableState(entry.plan(), Phase.WAITING, since, null, 0);
              }
              put(state);
              if (isNew || !planned) {
                out.accept(new StreamEvent.Layout(origins.apply(state.plan())));
                announceIfCopied(state, out);
              }
            });
    planned = true;
    phasesChanged = true;
    passMarks(out);
  }

  void apply(Step step, Consumer<StreamEvent> out) {
    step.rows().forEach(out);
    if (step instanceof Step.Changes read) {
      position = read.position();
      currentAsOf = Math.max(currentAsOf, read.currentAsOf());
      changes += read.rows().stream().mapToLong(Rows::count).sum();
      schemaEvents += read.schemaEvents();
      read.stale().forEach(this::leaveOut);
    } else if (step instanceof Step.CopiedRows copied) {
      TableState state = stateOf(copied.table());
      tables.put(
          copied.table(),
          new TableState(
              state.plan(), state.phase(), state.mark(), copied.lastKey(), copied.total()));
    } else if (step instanceof Step.CopyEnded ended) {
      TablePlan plan = stateOf(ended.table()).plan();
      put(new TableState(plan, Phase.SCANNED, ended.snapshot(), null, ended.total()));
    } else if (step instanceof Step.CopyAbandoned abandoned) {
      leaveOut(abandoned.table(), abandoned.reason());
    }
    passMarks(out);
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

  Optional<TableState> nextCopy() {
    return tables.values().stream().filter(state -> state.phase() == Phase.COPYING).findFirst();
  }

  boolean isCopying(TablePlan plan) {
    TableState state = tables.get(plan.table().name());
    return state != null && state.phase() == Phase.COPYING && state.plan().equals(plan);
  }

  GtidSet position() {
    return position;
  }

  ShardSplit toSplit() {
    return new ShardSplit(
        restored.keyspace(), restored.shard(), restored.epoch(), position, tables);
  }

  Progress.Shard toProgress(long retries) {
    Map<String, Progress.TableOnShard> progress = new TreeMap<>();
    tables.forEach(
        (name, state) ->
            progress.put(
                name,
                new Progress.TableOnShard(
                    state.plan().generation().number(), state.phase(), state.copiedRows())));
    return new Progress.Shard(position, currentAsOf, changes, retries, schemaEvents, progress);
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
      KeyRange range = plan.table().reference() ? KeyRange.ALL : KeyRange.ofShard(restored.shard());
      out.accept(new StreamEvent.Copied(origins.apply(plan), range, state.copiedRows()));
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
