package io.millrace.sink.writer;

import io.millrace.model.Mode;
import io.millrace.model.Origin;
import io.millrace.model.PipelineStop;
import io.millrace.model.Retry;
import io.millrace.model.Rows;
import io.millrace.model.StreamEvent;
import io.millrace.model.StreamEvent.Copied;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.ledger.LedgerTable;
import io.millrace.sink.ledger.WriterLedger;
import io.millrace.sink.target.TargetDesign;
import io.millrace.sink.target.Targets;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.function.ThrowingRunnable;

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
  private final Counter retries;
  private final ClickHouse clickHouse;
  private final Background background;
  private final WriterLedger ledger;
  private final Map<String, TargetWriter> targets = new HashMap<>();
  private final Map<String, Counter> replacedValues = new HashMap<>();
  private long bufferedBytes;
  private boolean timerSet;

  public ClickHouseWriter(
      SinkSettings settings, SinkWriterMetricGroup metrics, ProcessingTimeService time) {
    this.settings = settings;
    this.metrics = metrics;
    this.time = time;
    Counter counter = metrics.counter("retries", new ThreadSafeSimpleCounter());
    retries = counter;
    clickHouse = new ClickHouse(settings);
    background = new Background(() -> new Retry(settings.retryTimeout(), counter::inc));
    ledger = new WriterLedger(new LedgerTable(clickHouse, settings));
  }

  @Override
  public void write(StreamEvent event, Context context) throws InterruptedException {
    stopping(() -> handle(event));
  }

  @Override
  public void flush(boolean endOfInput) throws InterruptedException {
    stopping(
        () -> {
          for (TargetWriter target : targets.values()) {
            send(target);
          }
          background.awaitInFlight(0);
        });
  }

  private void handle(StreamEvent event) throws InterruptedException {
    Origin origin = event.origin();
    TargetWriter target = targetOf(origin);
    if (event instanceof Rows rows) {
      // A newer copy replaces a replica's older rows; a log must keep every change.
      if (origin.generation() == target.generation() || target.design().mode() == Mode.LOG) {
        add(rows, target);
      }
    } else if (event instanceof Copied copy
        && origin.generation() == target.generation()
        && target.completes(copy)) {
      send(target);
      target.sweep();
    }
  }

  private TargetWriter targetOf(Origin origin) throws InterruptedException {
    TargetWriter target = targets.get(origin.table());
    if (target != null && origin.generation() <= target.generation()) {
      return target;
    }
    if (target != null) {
      send(target);
      background.awaitInFlight(0);
    }
    target = open(origin);
    targets.put(origin.table(), target);
    return target;
  }

  private TargetWriter open(Origin origin) throws InterruptedException {
    String table = origin.table();
    TargetDesign design = TargetDesign.of(origin.layout(), settings);
    boolean swept =
        new Retry(settings.retryTimeout(), retries::inc)
            .call(
                () ->
                    ledger.begin(
                        table,
                        origin.generation(),
                        new Targets(clickHouse, settings).prepare(design)));
    Counter replaced =
        replacedValues.computeIfAbsent(
            table, name -> metrics.addGroup("table", name).counter("replacedValues"));
    return new TargetWriter(
        new TargetWriter.Shared(clickHouse, ledger, background),
        design,
        origin.generation(),
        swept,
        replaced);
  }

  private void add(Rows rows, TargetWriter target) throws InterruptedException {
    if (!rows.origin().layout().equals(target.design().layout())) {
      throw new IllegalStateException(rows + " do not have the layout that was announced");
    }
    int before = target.bufferedBytes();
    target.add(rows);
    int added = target.bufferedBytes() - before;
    bufferedBytes += added;
    metrics.getNumRecordsSendCounter().inc(rows.count());
    metrics.getNumBytesSendCounter().inc(added);
    if (target.bufferedBytes() >= INSERT_BYTES) {
      send(target);
    }
    while (bufferedBytes > MAX_BUFFERED_BYTES) {
      send(Collections.max(targets.values(), Comparator.comparingInt(TargetWriter::bufferedBytes)));
    }
    setTimer();
  }

  private void send(TargetWriter target) throws InterruptedException {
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
    for (TargetWriter target : targets.values()) {
      if (!target.isInserting()) {
        send(target);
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
      throw new SuppressRestartsException(PipelineStop.of(failure));
    }
  }

  @Override
  public void close() {
    background.close();
    clickHouse.close();
  }
}
