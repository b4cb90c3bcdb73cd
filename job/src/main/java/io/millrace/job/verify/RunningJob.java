package io.millrace.job.verify;

import io.millrace.model.GtidSet;
import io.millrace.model.Progress;
import io.millrace.sink.ledger.ClickHouseLedger;
import io.millrace.source.catalog.Shards;
import io.millrace.source.vtgate.Vtgate;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** The pipeline's job, as its reports in the ledger show it. */
final class RunningJob {
  private static final Duration GRACE = Duration.ofSeconds(10);
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  enum Wait {
    PASSED,
    NOT_RUNNING,
    STILL_BEHIND
  }

  private final ClickHouseLedger ledger;
  private final Vtgate vtgate;
  private final Duration silence;

  RunningJob(ClickHouseLedger ledger, Vtgate vtgate, Duration checkpointInterval) {
    this.ledger = ledger;
    this.vtgate = vtgate;
    silence = checkpointInterval.multipliedBy(2).plus(GRACE);
  }

  /** Empty if the job has said that it stopped, or has missed its reports. */
  Optional<Progress> progress() {
    return ledger
        .lastReport()
        .filter(report -> report.age().compareTo(silence) < 0)
        .map(ClickHouseLedger.Report::progress)
        .filter(progress -> !ledger.hasStopped(progress.run()));
  }

  /** A remark, if the job is taken to be dead though it has not said that it stopped. */
  Optional<String> presumedDead() {
    return ledger
        .lastReport()
        .filter(
            report ->
                report.age().compareTo(silence) >= 0 && !ledger.hasStopped(report.progress().run()))
        .map(
            report ->
                "The job's last report is "
                    + report.age().toSeconds()
                    + " s old, so it is taken to have died.");
  }

  /** Waits until all that is committed now has been written, and the table's copy is complete. */
  Wait awaitPresent(String table) {
    Optional<Progress> progress = progress();
    if (progress.isEmpty()) {
      return Wait.NOT_RUNNING;
    }
    Map<String, GtidSet> now = Shards.positions(vtgate, Shards.of(vtgate));
    long deadline = System.nanoTime() + PATIENCE.plus(silence).toNanos();
    for (; progress.isPresent(); progress = progress()) {
      Progress report = progress.get();
      if (report.hasPassed(now) && !ledger.pendingTables(report).contains(table)) {
        return Wait.PASSED;
      }
      if (System.nanoTime() - deadline >= 0) {

        return Wait.STILL_BEHIND;
      }
      pause();
    }
    return Wait.NOT_RUNNING;
  }

  private static void pause() {
    try {
      Thread.sleep(250);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted", e);
    }
  }
}
