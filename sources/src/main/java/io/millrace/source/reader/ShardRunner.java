package io.millrace.source.reader;

import io.millrace.model.StreamEvent;
import io.millrace.source.split.KeyspacePlan;
import io.millrace.source.split.ShardReport;
import io.millrace.source.split.ShardSplit;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps running the workers that a shard's state calls for: its binlog, and one copy at a time. */
final class ShardRunner {
  private final ShardAccess access;
  private final ShardState state;
  private @Nullable BinlogWorker binlog;
  private @Nullable CopyWorker copy;
  private boolean restored;

  ShardRunner(ShardAccess access, ShardSplit split) {
    this.access = access;
    state = new ShardState(split.reselected(access.settings()), access::originOf);
    restored = !split.tables().isEmpty();
  }

  void adopt(KeyspacePlan plan, Consumer<StreamEvent> out) {
    state.adopt(plan, out);
    updateWorkers();
  }

  void apply(Step step, Consumer<StreamEvent> out) {
    state.apply(step, out);
    access.metrics().record(step);
    updateWorkers();
  }

  ShardSplit toSplit() {
    return state.toSplit();
  }

  ShardReport toReport() {
    return state.toReport(access.metrics().retries().getCount());
  }

  boolean hasEnded() {
    return state.hasEnded();
  }

  List<Worker> workers() {
    return Stream.<@Nullable Worker>of(binlog, copy).filter(Objects::nonNull).toList();
  }

  private void updateWorkers() {
    if (!state.takePhaseChange()) {
      return;
    }
    BinlogWorker.Task task = state.binlogTask();
    boolean waits =
        state.hasEnded()
            || state.binlogWaits()
            || (access.settings().copiesFirst() && state.nextCopy().isPresent());
    access.metrics().ended(state.hasEnded());
    if (binlog != null && (waits || !binlog.task().equals(task))) {
      binlog.cancel();
      binlog = null;
    }
    if (binlog == null && !waits) {
      binlog = new BinlogWorker(access, task, state.place(), restored);
      restored = false;
      binlog.start();
    }
    if (binlog != null) {
      binlog.expect(state.snapshotsAhead());
    }
    if (copy != null && (state.hasEnded() || !state.isCopying(copy.plan()))) {
      copy.cancel();
      copy = null;
    }
    if (copy == null && !state.hasEnded()) {
      copy = state.nextCopy().map(table -> new CopyWorker(access, table)).orElse(null);
      if (copy != null) {
        copy.start();
      }
    }
  }
}
