package io.millrace.source.reader;

import binlogdata.Binlogdata.RowChange;
import binlogdata.Binlogdata.ShardGtid;
import binlogdata.Binlogdata.TableLastPK;
import binlogdata.Binlogdata.VEvent;
import binlogdata.Binlogdata.VEventType;
import io.millrace.model.ByteWriter;
import io.millrace.model.GtidSet;
import io.millrace.model.Operation;
import io.millrace.model.Origin;
import io.millrace.model.Rows;
import io.millrace.model.TransientFailure;
import io.millrace.source.catalog.ShardCatalog.LiveTable;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.split.TablePlan;
import io.millrace.source.split.TableState;
import io.millrace.source.value.ImageWriter;
import io.millrace.source.vtgate.VStreamCall;
import io.millrace.source.vtgate.VitessErrors;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Copies one table of one shard, on a stream of its own. */
final class CopyWorker extends Worker {
  /** How many transactions are replayed in search of the table's CREATE. */
  private static final long FIRST_REPLAY = 100;

  private static final long MAX_REPLAY = 100_000_000;

  private static final Duration DDL_PATIENCE = Duration.ofSeconds(20);

  private final TablePlan plan;
  private final SourceTable table;
  private final Origin origin;
  private GtidSet mustContain;
  private @Nullable String lastKey;
  private long total;
  private long replayed = FIRST_REPLAY;

  CopyWorker(ShardAccess access, TableState state) {
    super(access, "copy");
    plan = state.plan();
    table = plan.table();
    origin = access.originOf(plan);
    mustContain = state.mark();
    lastKey = state.lastKey();
    total = state.copiedRows();
  }

  TablePlan plan() {
    return plan;
  }

  @Override
  void read() throws InterruptedException {
    if (lastKey == null) {
      total = 0;
    }
    Vantage vantage = Vantage.of(access);
    if (vantage.isReplaced()) {
      deliver(new Step.CopyAbandoned(table.name(), "the shard was resharded during its copy"));
      return;
    }
    if (!access.vtgate().primaryPosition(access.shard()).contains(mustContain)) {
      deliver(new Step.CopyAbandoned(table.name(), "the shard has lost rows that were copied"));
      return;
    }
    Optional<LiveTable> live = access.catalog().table(table.name());
    Optional<String> change =
        live.isEmpty()
            ? Optional.of("it is gone")
            : table.definition().differenceTo(live.get().definition());
    if (change.isPresent()) {
      // The binlog stream cancels this copy when it reaches the DDL, and learns from its text.
      Thread.sleep(DDL_PATIENCE.toMillis());
      deliver(new Step.CopyAbandoned(table.name(), change.get()));
      return;
    }
    Attempt attempt =
        new Attempt(new LayoutGuard(access.catalog(), Map.of(table.name(), live.orElseThrow())));
    Optional<TableLastPK> resume = Optional.ofNullable(lastKey).map(LastKeys::decode);
    try (VStreamCall call =
        access.vtgate().stream(
            Requests.copy(access.settings(), vantage.type(), access.shard(), table, resume))) {
      deliver(attempt.follow(call));
    } catch (TransientFailure failure) {
      if (!failure.finding().rule().equals(VitessErrors.TABLE_NOT_CACHED)) {
        throw failure;
      }
      SchemaReload.provoke(access, vantage.type(), replayed);
      boolean first = replayed == FIRST_REPLAY;
      replayed = Math.min(replayed * 10, MAX_REPLAY);
      if (!first) {
        throw failure;
      }
      read();
    }
  }

  /** One scan, from one snapshot. */
  private final class Attempt {
    final LayoutGuard guard;
    final ImageWriter images = ImageWriter.forCopy(table, access.charsets());
    final ByteWriter scratch = new ByteWriter();
    Rows.Builder batch = new Rows.Builder(origin, scratch);
    long nextRow = total;
    long due = System.nanoTime();
    boolean fieldSeen;
    @Nullable GtidSet snapshot;
    Optional<TableLastPK> reached = Optional.empty();

    Attempt(LayoutGuard guard) {
      this.guard = guard;
    }

    /** Delivers the rows, and returns the step that ends the copy. */
    Step follow(VStreamCall call) throws InterruptedException {
      long lastNews = System.nanoTime();
      while (true) {
        for (VEvent event : call.next()) {
          if (event.getType() == VEventType.HEARTBEAT) {
            failIfStalled(lastNews, "The copy of " + table.name());
            continue;
          }
          Optional<Step> end = handle(event);
          if (end.isPresent()) {
            return end.get();
          }
          lastNews = System.nanoTime();
        }
      }
    }

    Optional<Step> handle(VEvent event) throws InterruptedException {
      VEventType type = event.getType();
      // When vtgate resumes a copy by itself, it mixes in binlog events, which have a time.
      if (event.getTimestamp() != 0 || (type == VEventType.FIELD && fieldSeen)) {
        throw again("vtgate restarted it on another connection");
      }
      switch (type) {
        case FIELD -> {
          fieldSeen = true;
          if (!(guard.check(table, event.getFieldEvent()) instanceof LayoutGuard.Trusted)) {
            throw again("the table was altered");
          }
        }
        case VGTID -> advance(event.getVgtid().getShardGtids(0));
        case ROW -> event.getRowEvent().getRowChangesList().forEach(this::addRow);
        case COMMIT -> {
          return commit();
        }
        default -> {}
      }
      return Optional.empty();
    }

    void advance(ShardGtid state) {
      if (snapshot == null) {
        snapshot = GtidSet.parse(state.getGtid());
        if (!snapshot.contains(mustContain)) {
          throw again("its tablet is behind what has been read");
        }
        // The binlog stream would never pass such a snapshot.
        if (!access.vtgate().primaryPosition(access.shard()).contains(snapshot)) {
          throw again("its tablet has transactions that the primary lacks (" + snapshot + ")");
        }
      }
      reached = state.getTablePKsList().stream().findFirst();
    }

    void addRow(RowChange change) {
      batch.row(Operation.COPY, 0, nextRow++, plan.began());
      images.write(change.getAfter(), batch);
    }

    Optional<Step> commit() throws InterruptedException {
      if (snapshot == null || !fieldSeen) {
        throw new IllegalStateException(
            "the copy of " + table.name() + " began without a snapshot");
      }
      if (nextRow > total) {
        pace(nextRow - total);
        total = nextRow;
        if (access.wantsPositions(table)) {
          GtidSet position = snapshot;
          batch.position(0, () -> position);
        }
        lastKey = reached.flatMap(key -> LastKeys.encode(key, table.definition())).orElse(null);
        mustContain = snapshot;
        deliver(
            new Step.CopiedRows(table.name(), List.of(batch.build()), snapshot, lastKey, total));
        batch = new Rows.Builder(origin, scratch);
        if (lastKey != null) {
          retry.succeeded();
        }
      }
      // Vitess removes the table's entry when its scan is complete.
      return reached.isPresent()
          ? Optional.empty()
          : Optional.of(new Step.CopyEnded(table.name(), snapshot, total));
    }

    /**
     * Not reading holds vtgate back, and that the tablet's scan. Time that was lost is not made up.
     */
    void pace(long rows) throws InterruptedException {
      int rate = access.settings().copyRate();
      if (rate > 0) {
        due = Math.max(System.nanoTime(), due + TimeUnit.SECONDS.toNanos(rows) / rate);
        TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
      }
    }

    TransientFailure again(String why) {
      return new TransientFailure(
          "copy-interrupted",
          "The copy of %s on shard %s was interrupted: %s."
              .formatted(table.name(), access.shard(), why),
          "check the shard's tablets and their replication.");
    }
  }
}
