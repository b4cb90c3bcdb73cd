package io.millrace.source.reader;

import binlogdata.Binlogdata.FieldEvent;
import binlogdata.Binlogdata.VEvent;
import binlogdata.Binlogdata.VEventType;
import io.millrace.model.GtidSet;
import io.millrace.model.Mode;
import io.millrace.model.PipelineStop;
import io.millrace.model.TransientFailure;
import io.millrace.source.TabletType;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.split.TablePlan;
import io.millrace.source.value.ImageWriter;
import io.millrace.source.vtgate.VStreamCall;
import io.millrace.source.vtgate.VitessErrors;
import io.millrace.source.vtgate.Vtgate.BinlogSpan;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Reads a shard's binlog for a fixed set of tables. It ends, exactly there, where that set must
 * change: when a table goes stale, or at the position where a waiting one begins.
 */
final class BinlogWorker extends Worker {
  private static final int BATCH_BYTES = 512 << 10;
  private static final int REPLICA_POLLS = 25;

  /**
   * @param stops the positions at which waiting tables begin
   */
  record Task(Map<String, TablePlan> tables, Set<GtidSet> stops) {}

  private final Task task;
  private final List<SourceTable> tables;
  private GtidSet delivered;

  BinlogWorker(ShardAccess access, Task task, GtidSet position) {
    super(access, "binlog");
    this.task = task;
    tables = task.tables.values().stream().map(TablePlan::table).toList();
    delivered = position;
  }

  Task task() {
    return task;
  }

  @Override
  void read() throws InterruptedException {
    Attempt attempt = new Attempt();
    attempt.stale.putAll(attempt.guard.changed(tables));
    if (attempt.stale.isEmpty()) {
      awaitTablet();
      try (VStreamCall call =
          access.vtgate().stream(
              Requests.binlog(access.settings(), access.shard(), delivered, tables))) {
        attempt.follow(call);
      }
    } else {
      attempt.flush();
    }
  }

  /** vtgate answers a position that it cannot serve with 90 s of silence, so ask MySQL first. */
  private void awaitTablet() throws InterruptedException {
    TabletType type = access.settings().tabletType();
    BinlogSpan span = access.vtgate().binlogSpan(access.shard(), type);
    if (!delivered.contains(span.purged())) {
      throw new PipelineStop(
          "binlog-purged",
          "",
          "Shard %s has purged its binlog up to %s, and the job has read only %s."
              .formatted(access.shard(), span.purged(), delivered),
          "raise binlog_expire_logs_seconds, and " + VitessErrors.START_AFRESH);
    }
    for (int poll = 0; !span.executed().contains(delivered); poll++) {
      GtidSet primary = access.vtgate().primaryPosition(access.shard());
      if (!primary.contains(delivered)) {
        throw new PipelineStop(
            "position-diverged",
            "",
            "The job is at %s, but the primary of shard %s has only %s. It is another database, or has lost transactions."
                .formatted(delivered, access.shard(), primary),
            "check source.endpoint and source.start, or " + VitessErrors.START_AFRESH);
      }
      if (poll == REPLICA_POLLS) {
        throw new TransientFailure(
            "tablet-behind",
            "A %s of shard %s has not yet reached %s.".formatted(type, access.shard(), delivered),
            "check its replication, or set 'tablet-type: primary' under source.");
      }
      Thread.sleep(200);
      span = access.vtgate().binlogSpan(access.shard(), type);
    }
  }

  /** One stream, from its opening to its end. */
  private final class Attempt {
    final LayoutGuard guard = new LayoutGuard(access.catalog());
    final BinlogDecoder decoder = new BinlogDecoder(access.shard(), delivered);
    final Map<String, String> stale = new TreeMap<>();
    int schemaEvents;
    long idleAsOf;
    long lastNews = System.nanoTime();

    void follow(VStreamCall call) throws InterruptedException {
      while (stale.isEmpty()) {
        for (VEvent event : call.next()) {
          if (handle(event)) {
            flush();
            return;
          }
        }
        // Small transactions are merged while more are waiting, and never held back otherwise.
        if (!call.hasUnread() || decoder.bufferedBytes() >= BATCH_BYTES) {
          flush();
        }
      }
    }

    /** Returns whether the stream must end here. */
    boolean handle(VEvent event) {
      VEventType type = event.getType();
      if (type == VEventType.HEARTBEAT) {
        checkIdle();
        return false;
      }
      lastNews = System.nanoTime();
      decoder.accept(event);
      if (type == VEventType.FIELD) {
        checkField(event.getFieldEvent());
      } else if (type == VEventType.DDL || type == VEventType.OTHER) {
        schemaEvents++;
        tables.stream()
            .filter(table -> table.mode() == Mode.REPLICA)
            .filter(table -> DdlText.mayRewrite(event.getStatement(), table.name()))
            .forEach(table -> stale.put(table.name(), "a DDL statement touched it"));
      }
      return !stale.isEmpty()
          || (!task.stops.isEmpty() && task.stops.stream().anyMatch(decoder.position()::contains));
    }

    void checkField(FieldEvent event) {
      TablePlan plan = task.tables.get(event.getTableName());
      if (plan == null) {
        throw new PipelineStop(
            "vitess-version",
            "",
            "vtgate streams '" + event.getTableName() + "', which was not requested by that name.",
            "use Vitess 23 or later.");
      }
      guard
          .check(plan.table(), event)
          .ifPresentOrElse(
              how -> stale.put(event.getTableName(), how),
              () ->
                  decoder.trust(
                      access.originOf(plan),
                      ImageWriter.forBinlog(plan.table(), access.charsets())));
    }

    /** A heartbeat is vtgate's own, so only the primary can say whether silence is healthy. */
    void checkIdle() {
      long asked = System.currentTimeMillis();
      if (decoder.position().contains(access.vtgate().primaryPosition(access.shard()))) {
        idleAsOf = asked;
        lastNews = System.nanoTime();
        retry.succeeded();
      }
      failIfStalled(lastNews, "The binlog stream");
    }

    void flush() throws InterruptedException {
      if (schemaEvents > 0) {
        // OTHER can hide any change. One look serves all such events in this step.
        guard.changed(tables).forEach(stale::put);
      }
      long began = System.nanoTime();
      long currentAsOf = Math.max(idleAsOf, decoder.commitSeconds() * 1000);
      deliver(
          new Step.Changes(
              decoder.drain(), decoder.position(), currentAsOf, schemaEvents, Map.copyOf(stale)));
      schemaEvents = 0;
      if (!decoder.position().equals(delivered)) {
        delivered = decoder.position();
        retry.succeeded();
      }
      // Time spent waiting for the sink is no stall.
      lastNews += System.nanoTime() - began;
    }
  }
}
