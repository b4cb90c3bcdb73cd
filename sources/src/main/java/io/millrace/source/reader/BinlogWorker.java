package io.millrace.source.reader;

import io.millrace.model.GtidSet;
import io.millrace.model.PipelineStop;
import io.millrace.model.TransientFailure;
import io.millrace.source.TabletType;
import io.millrace.source.catalog.ShardCatalog.LiveTable;
import io.millrace.source.split.Journal;
import io.millrace.source.split.TablePlan;
import io.millrace.source.vtgate.VitessErrors;
import io.millrace.source.vtgate.Vtgate.BinlogSpan;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads a shard's binlog with one set of rules. It ends exactly where they must change: at a DDL
 * that changes a table, or at the position where a waiting table begins.
 */
final class BinlogWorker extends Worker {
  private static final int REPLICA_POLLS = 25;
  private static final long IDLE_MILLIS = 1000;
  private static final long REOPENING_MILLIS = 250;

  /**
   * @param stops the positions at which waiting tables begin
   */
  record Task(Map<String, TablePlan> tables, Set<GtidSet> stops) {}

  /** All that the next stream starts from. It moves only with a delivered step. */
  record Place(
      GtidSet position, Map<String, TableUpdate> tables, Map<String, List<String>> shadows) {}

  private final Task task;
  private Place place;
  private Map<String, LiveTable> passedSchema = Map.of();
  private int reopenings;
  private boolean suspectsLoss;
  private volatile List<GtidSet> snapshots = List.of();

  /**
   * @param restored whether an earlier attempt may have sent rows beyond the place
   */
  BinlogWorker(ShardAccess access, Task task, Place place, boolean restored) {
    super(access, "binlog");
    this.task = task;
    this.place = place;
    suspectsLoss = restored;
  }

  Task task() {
    return task;
  }

  /** For the task thread. The stream passes these without ending there. */
  void expect(List<GtidSet> snapshotsAhead) {
    snapshots = snapshotsAhead;
  }

  /** The positions that tables wait for. The primary has had each of them. */
  List<GtidSet> awaited() {
    return Stream.concat(task.stops.stream(), snapshots.stream()).toList();
  }

  @Override
  void read() throws InterruptedException {
    if (task.tables.isEmpty()) {
      skipAhead();
      return;
    }
    BinlogStream.End end;
    boolean needsPrimary = false;
    do {
      Vantage vantage = Vantage.of(access);
      BinlogStream stream = new BinlogStream(this, vantage, place, reopenings);
      try {
        if (!vantage.isReplaced()) {
          awaitTablet(needsPrimary ? TabletType.PRIMARY : vantage.type());
          access.metrics().retention(access.catalog().binlogRetention());
          if (suspectsLoss
              && Failovers.emergencyAfter(access.catalog(), place.position)
              && stream.afterEmergency()) {
            return;
          }
          suspectsLoss = false;
        }
        end = stream.follow(needsPrimary);
        needsPrimary &= end != BinlogStream.End.LEAVE_PRIMARY;
      } catch (PipelineStop stop) {
        // A replica that was restored from a backup lacks the binlog that the primary still has.
        needsPrimary =
            !needsPrimary
                && vantage.type() != TabletType.PRIMARY
                && stop.findings().get(0).rule().equals(VitessErrors.BINLOG_PURGED);
        end = needsPrimary ? BinlogStream.End.REOPEN : stream.afterStop(stop);
      }
      if (end == BinlogStream.End.UNSURE) {
        Thread.sleep(REOPENING_MILLIS * ((1L << reopenings++) - 1));
      }
    } while (end != BinlogStream.End.FINAL);
  }

  /** Notes that rows have been sent which the place does not cover. */
  void suspectLoss() {
    suspectsLoss = true;
  }

  /** Notes that the binlog has been read past every DDL behind these tables. */
  void passed(Map<String, LiveTable> schema) {
    passedSchema = schema;
  }

  boolean hasPassed(Map<String, LiveTable> schema) {
    return passedSchema.equals(schema);
  }

  /** Called by the stream. */
  void deliver(Step.Changes step, Place next) throws InterruptedException {
    deliver(step);
    if (!next.position.equals(place.position)) {
      reopenings = 0;
      retry.succeeded();
    }
    place = next;
  }

  /** With no table to read, no binlog is needed. That is the way past one that is purged. */
  private void skipAhead() throws InterruptedException {
    Optional<GtidSet> stop = task.stops.stream().min(Comparator.comparingLong(GtidSet::count));
    do {
      if (Vantage.of(access).isReplaced()) {
        deliver(new Step.Ended(Journal.LOST));
        return;
      }
      long now = System.currentTimeMillis();
      GtidSet primary = access.vtgate().primaryPosition(access.shard());
      // Transactions that the shard has lost are forgotten, or no stream could ever start here.
      GtidSet position =
          (primary.contains(place.position) ? place.position : stop.orElse(primary))
              .union(stop.orElse(primary));
      // What is skipped may create a table, or mend a paused one.
      int schemaEvents = position.equals(place.position) ? 0 : 1;
      deliver(
          new Step.Changes(
              List.of(),
              position,
              stop.isPresent() ? 0 : now,
              schemaEvents,
              false,
              Map.of(),
              Map.of()),
          new Place(position, Map.of(), Map.of()));
      retry.succeeded();
      Thread.sleep(stop.isPresent() ? 0 : IDLE_MILLIS);
    } while (stop.isEmpty());
  }

  /** vtgate answers a position that it cannot serve with 90 s of silence, so ask MySQL first. */
  private void awaitTablet(TabletType type) throws InterruptedException {
    GtidSet position = place.position;
    BinlogSpan span = access.vtgate().binlogSpan(access.shard(), type);
    for (int poll = 0; !span.executed().contains(position); poll++) {
      Failovers.requireKnown(
          access.shard(), position, access.vtgate().primaryPosition(access.shard()));
      if (poll == REPLICA_POLLS) {
        throw new TransientFailure(
            "tablet-behind",
            "A %s of shard %s has not yet reached %s.".formatted(type, access.shard(), position),
            "check its replication, or set 'tablet-type: primary' under source.");
      }
      Thread.sleep(200);
      span = access.vtgate().binlogSpan(access.shard(), type);
    }
    requireBinlog(position, type);
  }

  /** Fails if the binlog after a position has been purged. */
  void requireBinlog(GtidSet position, TabletType type) {
    BinlogSpan span = access.vtgate().binlogSpan(access.shard(), type);
    if (!position.contains(span.purged())) {
      throw new PipelineStop(
          VitessErrors.BINLOG_PURGED,
          "",
          "Shard %s has purged its binlog up to %s, and the job has read only %s."
              .formatted(access.shard(), span.purged(), position),
          "raise binlog_expire_logs_seconds.");
    }
  }
}
