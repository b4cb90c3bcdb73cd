package io.millrace.source.enumerator;

import io.millrace.model.Finding;
import io.millrace.model.Ledger.Standing;
import io.millrace.model.Mode;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.split.TablePlan;
import io.millrace.source.vtgate.VitessErrors;
import java.time.Instant;
import java.util.Optional;

/** Decides when a table that has a generation needs the next one. No I/O. */
final class Generations {
  private Generations() {}

  sealed interface Decision {}

  record Keep() implements Decision {}

  record TakeNext(boolean copy, String reason) implements Decision {}

  record Refuse(Finding finding) implements Decision {}

  /**
   * @param stale whether a shard has left the table out, because it could not follow it
   * @param copyWanted whether the job is set to start with a copy
   */
  static Decision decide(
      TablePlan held, SourceTable live, Standing standing, boolean stale, boolean copyWanted) {
    boolean replica = live.mode() == Mode.REPLICA;
    if (standing != Standing.CURRENT) {
      return new TakeNext(
          copyWanted || (replica && held.copy()),
          standing == Standing.SUPERSEDED
              ? "the saved state is older than its target"
              : "its target is gone");
    }
    if (stale || !held.table().readsLike(live)) {
      String change =
          held.table()
              .definition()
              .differenceTo(live.definition())
              .orElse(stale ? "a DDL statement touched it" : "its settings changed");
      return replica ? new TakeNext(true, change) : new Refuse(logCannotFollow(live, change));
    }
    return replica && copyWanted && !held.copy()
        ? new TakeNext(true, "it was started without a copy")
        : new Keep();
  }

  /** What the user must know for as long as this generation lasts. */
  static Optional<Finding> standingWarning(TablePlan plan) {
    String table = plan.table().name();
    Instant began = Instant.ofEpochSecond(plan.began());
    if (plan.table().mode() == Mode.REPLICA && !plan.copy()) {
      return Optional.of(
          Finding.warning(
              "replica-not-copied",
              table,
              "Table "
                  + table
                  + " was started without a copy, so its replica lacks every row that has not"
                  + " changed since.",
              "remove source.start and restart; the table is then copied."));
    }
    if (plan.table().mode() == Mode.LOG && plan.afterGap()) {
      return Optional.of(
          Finding.warning(
              "log-gap",
              table,
              "The log of " + table + " began anew at " + began + ", and may lack earlier changes.",
              "none brings them back. Read the log from its latest generation."));
    }
    return Optional.empty();
  }

  private static Finding logCannotFollow(SourceTable table, String change) {
    return Finding.error(
        "schema-changed",
        table.name(),
        "Table %s has changed (%s), and a log never skips changes by itself."
            .formatted(table.name(), change),
        "rename its target in ClickHouse and run again, or " + VitessErrors.START_AFRESH);
  }
}
