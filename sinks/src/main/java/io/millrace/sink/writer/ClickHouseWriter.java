package io.millrace.sink.writer;

import io.millrace.model.DeadLetter;
import io.millrace.model.Finding;
import io.millrace.model.Mode;
import io.millrace.model.Origin;
import io.millrace.model.PipelineStop;
import io.millrace.model.Records;
import io.millrace.model.Retry;
import io.millrace.model.RowCursor;
import io.millrace.model.Rows;
import io.millrace.model.StreamEvent;
import io.millrace.model.StreamEvent.Copied;
import io.millrace.model.StreamEvent.Layout;
import io.millrace.model.TableLayout;
import io.millrace.sink.OnDrop;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.ledger.DeadLetterTable;
import io.millrace.sink.ledger.LedgerTable;
import io.millrace.sink.ledger.WriterLedger;
import io.millrace.sink.target.Target;
import io.millrace.sink.target.TargetDesign;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * Writes many targets, and flushes by size, time and checkpoint. It holds a bounded number of bytes
 * and then blocks, which is the backpressure. It keeps no state.
 */
public final class ClickHouseWriter implements SinkWriter<StreamEvent> {
  static final int INSERT_BYTES = 8 << 20;
  static final int MAX_BUFFERED_BYTES = 24 << 20;
  static final int MAX_IN_FLIGHT_BYTES = 16 << 20;

  private final SinkSettings settings;
  private final SinkWriterMetricGroup metrics;
  private final ProcessingTimeService time;

  private final ClickHouse clickHouse;
  private final Background background;
  private final TargetWriter.Shared shared;
  private final Map<String, TargetWriter> targets = new HashMap<>();
  private final Map<String, AppendWriter> appenders = new HashMap<>();
  private final Map<String, Counter> replacedValues = new HashMap<>();
  private final @Nullable DeadLetters deadLetters;
  private final Backlog backlog;
  private long bufferedBytes;
  private boolean timerSet;

  public ClickHouseWriter(
      SinkSettings settings, SinkWriterMetricGroup metrics, ProcessingTimeService time) {
    this.settings = settings;
    this.metrics = metrics;
    this.time = time;
    backlog = new Backlog(settings.flushInterval());
    Counter counter = metrics.counter("retries", new ThreadSafeSimpleCounter());
    Supplier<Retry> retries = () -> new Retry(settings.retryTimeout(), counter::inc);
    clickHouse = new ClickHouse(settings);
    background = new Background(retries);
    metrics.setCurrentSendTimeGauge(background::lastInsertMillis);
    WriterLedger ledger = new WriterLedger(new LedgerTable(clickHouse, settings));
    Duration ttl = settings.deadLetterTtl();
    deadLetters =
        ttl == null
            ? null
            : new DeadLetters(
                new DeadLetterTable(clickHouse, settings, ttl), ledger, background, metrics);
    shared =
        new TargetWriter.Shared(
            settings,
            clickHouse,
            ledger,
            background,
            retries,
            new Breakers(settings.pausesBrokenTables(), ledger),
            ttl == null ? null : this::reject);
  }

  @Override
  public void write(StreamEvent event, Context context) throws InterruptedException {
    stopping(() -> handle(event));
  }

  @Override
  public void flush(boolean endOfInput) throws InterruptedException {
    stopping(
        () -> {
          for (TableBuffer table : buffers()) {
            send(table);
          }
          background.awaitInFlight(0);
        });
  }

  private List<TableBuffer> buffers() {
    List<TableBuffer> buffers = new ArrayList<>(targets.values());
    buffers.addAll(appenders.values());
    Optional.ofNullable(deadLetters).ifPresent(buffers::add);
    return buffers;
  }

  private void reject(DeadLetter letter) {
    DeadLetters letters = Objects.requireNonNull(deadLetters);
    bufferedBytes -= letters.bufferedBytes();
    letters.add(letter);
    bufferedBytes += letters.bufferedBytes();
    setTimer();
  }

  private void handle(StreamEvent event) throws InterruptedException {
    Origin origin = event.origin();
    if (shared.breakers().isBroken(origin.table(), origin.generation())) {
      return;
    }
    try {
      route(event);
    } catch (PipelineStop stop) {
      shared
          .retries()
          .get()
          .run(() -> shared.breakers().trip(origin.table(), origin.generation(), stop));
      bufferedBytes = buffers().stream().mapToLong(TableBuffer::bufferedBytes).sum();
    }
  }

  private void route(StreamEvent event) throws InterruptedException {
    if (event instanceof DeadLetter letter) {
      add(Objects.requireNonNull(deadLetters), 0, () -> deadLetters.add(letter));
    } else if (!targets.containsKey(event.origin().table())
        && (event instanceof Records
            || settings.forLayout(event.origin().layout()).mode() == Mode.CONNECT)) {
      append(event);
    } else {
      replicate(event);
    }
  }

  private void append(StreamEvent event) throws InterruptedException {
    AppendWriter table =
        appenders.computeIfAbsent(event.origin().table(), name -> new AppendWriter(shared, name));
    if (event instanceof Records records) {
      if (table.changesLane(records)) {
        send(table);
      }
      add(table, records.count(), () -> table.add(records));
    } else if (event instanceof Copied copy) {
      send(table);
      table.accept(copy);
    } else if (event instanceof Rows) {
      throw new IllegalStateException("rows in connect mode must pass through the shape operator");
    } else if (event.origin().layout().isDropped()) {
      table.warnOfDrop(event.origin());
    }
  }

  private void replicate(StreamEvent event) throws InterruptedException {
    Origin origin = event.origin();
    TargetWriter target = targetOf(origin);
    // A newer copy replaces what an older generation still has to say. A log has a standing warning
    // of that gap.
    if (origin.generation() < target.generation()) {
      return;
    }
    if (event instanceof Rows rows) {
      add(target, rows.count(), () -> target.add(rows));
      RowCursor first = rows.cursor();
      if (first.next()) {
        backlog.onRows(first.commitSeconds() * 1000, time.getCurrentProcessingTime());
      }
    } else if (event instanceof Layout layout) {
      drain(target);
      if (origin.layout().isDropped()) {
        onDropped(origin.layout());
      } else {
        target.accept(layout);
      }
    } else if (event instanceof Copied copy && target.completes(copy)) {
      send(target);
      target.finishCopy();
    }
  }

  private TargetWriter targetOf(Origin origin) throws InterruptedException {
    String table = origin.table();
    TargetWriter target = targets.get(table);
    if (target != null && origin.generation() <= target.generation()) {
      return target;
    }
    if (target != null) {
      drain(target);
    }
    Counter replaced =
        replacedValues.computeIfAbsent(
            table, name -> metrics.addGroup("table", name).counter("replacedValues"));
    target = new TargetWriter(shared, table, origin.generation(), replaced);
    targets.put(table, target);
    return target;
  }

  /** Returns once nothing that was meant for the table as it is can still arrive there. */
  private void drain(TargetWriter target) throws InterruptedException {
    send(target);
    if (target.isInserting()) {
      background.awaitInFlight(0);
    }
    background.throwIfFailed();
  }

  private void onDropped(TableLayout layout) throws InterruptedException {
    String table = layout.table();
    Target target = new Target(clickHouse, settings, TargetDesign.of(layout, settings));
    OnDrop policy =
        Objects.requireNonNullElse(
            settings.forLayout(layout).onDropTable(), settings.onDropTable());
    Retry retry = shared.retries().get();
    if (policy == OnDrop.APPLY) {
      // Another shard may not have heard yet, and its last rows are of no use now.
      Objects.requireNonNull(targets.get(table)).abandon();
      retry.run(target::dropAll);
    } else if (retry.call(target::exists)) {
      String cause = "Table " + table + " has been dropped or renamed.";
      if (policy == OnDrop.FAIL) {
        throw new PipelineStop(
            "table-dropped",
            table,
            cause,
            "set on-drop-table to keep or apply, or drop the target, and run again.");
      }
      Objects.requireNonNull(targets.get(table))
          .warn(
              Finding.warning(
                  "table-dropped",
                  table,
                  cause + " Its target keeps its rows.",
                  "drop the target, or set 'on-drop-table: apply'."),
              "");
    }
  }

  private void add(TableBuffer target, int rows, Runnable encoding) throws InterruptedException {
    int before = target.bufferedBytes();
    encoding.run();
    int added = target.bufferedBytes() - before;
    bufferedBytes += added;
    metrics.getNumRecordsSendCounter().inc(rows);
    metrics.getNumBytesSendCounter().inc(added);
    if (target.bufferedBytes() >= INSERT_BYTES) {
      send(target);
    }
    while (bufferedBytes > MAX_BUFFERED_BYTES) {
      send(Collections.max(buffers(), Comparator.comparingInt(TableBuffer::bufferedBytes)));
    }
    setTimer();
  }

  private void send(TableBuffer target) throws InterruptedException {
    int bytes = target.bufferedBytes();
    if (bytes > 0) {
      background.awaitInFlight(Math.max(0, MAX_IN_FLIGHT_BYTES - bytes));
      bufferedBytes -= bytes;
      target.send();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
  private void setTimer() {
    if (!timerSet) {
      timerSet = true;
      time.registerTimer(
          time.getCurrentProcessingTime() + settings.flushInterval().toMillis(),
          now -> stopping(this::onTimer));
    }
  }

  /**
   * A target whose last insert is still running waits, so a slow server gets fewer, larger parts.
   */
  private void onTimer() throws InterruptedException {
    timerSet = false;
    if (!backlog.skipsFlush(time.getCurrentProcessingTime())) {
      for (TableBuffer target : buffers()) {
        if (!target.isInserting()) {
          send(target);
        }
      }
    }
    if (bufferedBytes > 0) {
      setTimer();
    }
  }

  /** Retrying has been done where it helps, so Flink is told not to restart the job. */
  private void stopping(ThrowingRunnable<InterruptedException> work) throws InterruptedException {
    try {
      background.throwIfFailed();
      work.run();
    } catch (RuntimeException | OutOfMemoryError failure) {
      PipelineStop stop = PipelineStop.of(failure);
      // A restart has the rules look at a changed table, and encodes its rows again.
      boolean restarts = stop.findings().get(0).rule().equals(AppendLane.TARGET_CHANGED);
      throw restarts ? stop : new SuppressRestartsException(stop);
    }
  }

  @Override
  public void close() {
    background.close();
    clickHouse.close();
  }
}
