package io.millrace.source.enumerator;

import io.millrace.model.Finding;
import io.millrace.model.Ledger.Standing;
import io.millrace.model.Mode;
import io.millrace.model.Progress.Status;
import io.millrace.source.TableSelection;
import io.millrace.source.catalog.ColumnChoice;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.split.KeyspacePlan.Entry;
import io.millrace.source.split.TablePlan;
import java.time.Instant;
import java.util.Optional;

/** Decides when a table that has a generation needs the next one. No I/O. */
final class Generations {
  private Generations() {}

  /**
   * @param asked whether the user or the target asked for it, so that a log may take it too
   */
  record Need(boolean copy, boolean asked, String reason) {}

  /**
   * @param stale whether a shard has left the table out, because it could not follow it
   * @param copyWanted whether the job is set to start with a copy
   */
  static Optional<Need> needOf(
      Entry held, TableSelection selection, Standing standing, boolean stale, boolean copyWanted) {
    TablePlan plan = held.plan();
    boolean replica = selection.mode() == Mode.REPLICA;
    boolean copyAsBefore = copyWanted || (replica && plan.copy());
    return switch (standing) {
      case PAUSED -> Optional.empty();
      case RECOPY_REQUESTED -> need(true, true, "a new copy was asked for");
      case SUPERSEDED -> need(copyAsBefore, true, "the saved state is older than its target");
      case LOST -> need(copyAsBefore, true, "its target is gone");
      case CURRENT -> {
        if (held.status() == Status.DROPPED) {
          yield need(true, true, "it was created again");
        } else if (held.status() == Status.HELD) {
          yield need(true, true, "it was resumed");
        } else if (stale || held.status() == Status.PAUSED) {
          yield need(true, false, "a change to it could not be followed in place");
        } else if (!readsAlike(held, selection)) {
          yield need(true, false, "its settings changed");
        }
        yield replica && copyWanted && !plan.copy()
            ? need(true, true, "it was started without a copy")
            : Optional.empty();
      }
    };
  }

  private static boolean readsAlike(Entry held, TableSelection selection) {
    SourceTable table = held.plan().table();
    TableSelection planned = table.planned();
    return planned.mode() == selection.mode()
        && planned.key().equals(selection.key())
        && planned.labels().equals(selection.labels())
        && ColumnChoice.apply(held.lineage(), selection, table.key()).equals(held.lineage());
  }

  private static Optional<Need> need(boolean copy, boolean asked, String reason) {
    return Optional.of(new Need(copy, asked, reason));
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
    if (plan.table().mode() == Mode.CONNECT && plan.afterGap()) {
      return Optional.of(
          Finding.warning(
              "connect-gap",
              table,
              "Table %s began anew at %s. Changes that were unread then are skipped, and missed deletes stay missed."
                  .formatted(table, began),
              "none brings them back. For an exact table, empty the target and run 'millrace resync' on it."));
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

  static Finding cannotFollow(String table, Mode mode, Need need) {
    String cause =
        mode == Mode.LOG
            ? "The log of %s cannot go on: %s. A log never skips changes by itself."
            : "Table %s cannot go on: %s. Connect mode never skips changes by itself.";
    return Finding.error(
        "incompatible-schema",
        table,
        cause.formatted(table, need.reason),
        "run 'millrace resync PIPELINE " + table + "', which appends a copy, and run again.");
  }
}
