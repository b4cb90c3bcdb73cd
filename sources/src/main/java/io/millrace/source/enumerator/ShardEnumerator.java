package io.millrace.source.enumerator;

import io.millrace.model.PipelineStop;
import io.millrace.model.Progress;
import io.millrace.source.SourceSettings;
import io.millrace.source.catalog.Survey;
import io.millrace.source.split.KeyspacePlan;
import io.millrace.source.split.ShardReport;
import io.millrace.source.split.ShardSplit;
import java.util.List;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;

/**
 * Passes the {@link Planner}'s decisions to the readers, and their reports to the planner. All of
 * it runs in Flink's coordinator thread, and none of it blocks.
 */
public final class ShardEnumerator implements SplitEnumerator<ShardSplit, EnumeratorState> {
  private final SplitEnumeratorContext<ShardSplit> context;
  private final Assignments assignments = new Assignments();
  private final Planner planner;
  private final @Nullable PipelineStop refusal;
  private @Nullable KeyspacePlan plan;

  /** A restored plan is withheld until the planner has compared it with the ledger. */
  private boolean planConfirmed;

  public ShardEnumerator(
      SplitEnumeratorContext<ShardSplit> context,
      SourceSettings settings,
      Planner.Surroundings surroundings,
      EnumeratorState state) {
    this.context = context;
    plan = state.plan();
    refusal = state.refusal();
    assignments.add(state.unassigned());
    planner =
        new Planner(
            settings,
            surroundings,
            state.plan(),
            new Planner.Listener() {
              @Override
              public void planned(KeyspacePlan next, List<ShardSplit> newSplits) {
                context.runInCoordinatorThread(() -> publish(next, newSplits));
              }

              @Override
              public void stopped(PipelineStop stop) {
                fail(stop);
              }
            });
  }

  @Override
  public void start() {
    if (refusal != null) {
      fail(refusal);
      return;
    }
    context
        .metricGroup()
        .gauge("columnsNotAdopted", () -> planner.standing(Survey.COLUMN_NOT_ADOPTED));
    context
        .metricGroup()
        .gauge("tablesNotAdopted", () -> planner.standing(Survey.TABLE_NOT_ADOPTED));
    context.metricGroup().gauge("openFindings", planner::openFindings);
    context.metricGroup().gauge("tablesPaused", () -> planner.figure(Progress::pausedTables));
    context
        .metricGroup()
        .gauge("tablesCopying", () -> planner.figure(progress -> progress.copying().count()));
    context.metricGroup().gauge("rowsLeftToCopy", () -> planner.figure(Progress::rowsLeftToCopy));
    planner.start();
  }

  private void fail(PipelineStop stop) {
    context.runInCoordinatorThread(
        () -> {
          throw new SuppressRestartsException(stop);
        });
  }

  private void publish(KeyspacePlan next, List<ShardSplit> newSplits) {
    // An event that meets a reader as it stops with a savepoint fails the job, so none is sent in
    // vain.
    if (planConfirmed && next.equals(plan) && newSplits.isEmpty()) {
      return;
    }
    plan = next;
    planConfirmed = true;
    assignments.add(newSplits);
    context.registeredReaders().keySet().forEach(this::addReader);
  }

  @Override
  public void addReader(int reader) {
    if (plan != null && planConfirmed) {
      for (ShardSplit split :
          assignments.takeFor(reader, context.currentParallelism(), plan.shards())) {
        context.assignSplit(split, reader);
      }
      context.sendEventToSourceReader(reader, plan);
    }
  }

  @Override
  public void addSplitsBack(List<ShardSplit> splits, int reader) {
    assignments.add(splits);
  }

  @Override
  public void handleSourceEvent(int reader, SourceEvent event) {
    if (event instanceof ShardReport report) {
      planner.receive(report);
    }
  }

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {
    addReader(reader);
  }

  @Override
  public EnumeratorState snapshotState(long checkpoint) {
    if (refusal != null) {
      throw new SuppressRestartsException(refusal);
    }
    return new EnumeratorState(plan, assignments.waiting());
  }

  @Override
  public void close() {
    planner.close();
  }
}
