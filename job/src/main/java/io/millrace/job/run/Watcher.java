package io.millrace.job.run;

import static java.util.Objects.requireNonNull;

import io.millrace.job.console.Console;
import io.millrace.model.Generation;
import io.millrace.model.GtidSet;
import io.millrace.model.Ledger.Standing;
import io.millrace.model.Progress;
import io.millrace.model.TransientFailure;
import io.millrace.sink.ledger.ClickHouseLedger;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Follows a job through the ledger: shows its progress, and tells when it has caught up. */
final class Watcher implements AutoCloseable {
  private static final Duration HURRIED = Duration.ofMillis(400);
  private static final Duration STEADY = Duration.ofSeconds(1);

  private final ClickHouseLedger ledger;
  private final String run;
  private final Supplier<Map<String, GtidSet>> positions;
  private Map<String, GtidSet> goal;
  private final Supplier<CompletableFuture<String>> checkpoint;
  private final Console console;
  private final ProgressLines lines = new ProgressLines();
  private final CompletableFuture<Void> caughtUp = new CompletableFuture<>();
  private final Thread thread = new Thread(this::watch, "millrace-watcher");

  /**
   * @param goal each primary's position when the command began
   * @param positions gives a later goal, for after a reshard
   * @param checkpoint asks for a checkpoint, which is what makes the job report
   */
  Watcher(
      ClickHouseLedger ledger,
      String run,
      Map<String, GtidSet> goal,
      Supplier<Map<String, GtidSet>> positions,
      Supplier<CompletableFuture<String>> checkpoint,
      Console console) {
    this.positions = positions;
    this.ledger = ledger;
    this.run = run;
    this.goal = goal;
    this.checkpoint = checkpoint;
    this.console = console;
    thread.setDaemon(true);
  }

  /** Completes once the goal is checkpointed, and no copy, sweep or request is pending. */
  CompletableFuture<Void> start() {
    thread.start();
    return caughtUp;
  }

  private void watch() {
    CompletableFuture<String> asked = CompletableFuture.completedFuture("");
    try {
      while (true) {
        boolean hurried = !caughtUp.isDone();
        if (hurried && asked.isDone()) {
          asked = checkpoint.get();
        }
        Thread.sleep((hurried ? HURRIED : STEADY).toMillis());
        look();
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException failure) {
      caughtUp.completeExceptionally(failure);
    }
  }

  private void look() {
    try {
      Optional<ClickHouseLedger.Report> report =
          ledger.lastReport().filter(last -> last.progress().run().equals(run));
      if (report.isEmpty()) {
        return;
      }
      Progress progress = report.get().progress();
      Set<String> pending = ledger.pendingTables(progress);
      long at = System.currentTimeMillis() - report.get().age().toMillis();
      lines.next(progress, pending, at).forEach(console::say);
      if (!caughtUp.isDone() && !goal.keySet().equals(Set.copyOf(progress.shardNames()))) {
        goal = positions.get();
      }
      if (!caughtUp.isDone()
          && progress.hasPassed(goal)
          && pending.isEmpty()
          && needsNoRecopy(progress)) {
        caughtUp.complete(null);
      }
    } catch (TransientFailure unreachable) {
      // The job meets the same fault, and counts its retries on the console.
    }
  }

  private boolean needsNoRecopy(Progress progress) {
    Map<String, Generation> held = new HashMap<>();
    progress
        .tables()
        .forEach(
            (table, plan) -> {
              if (plan.status() == Progress.Status.ACTIVE
                  || plan.status() == Progress.Status.HELD) {
                held.put(table, plan.generation());
              }
            });
    return ledger.standings(held).entrySet().stream()
        .allMatch(
            table ->
                table.getValue()
                    == (requireNonNull(progress.tables().get(table.getKey())).status()
                            == Progress.Status.HELD
                        ? Standing.PAUSED
                        : Standing.CURRENT));
  }

  void stop() {
    thread.interrupt();
  }

  @Override
  public void close() {
    stop();
  }
}
