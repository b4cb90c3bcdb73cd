package io.millrace.source.reader;

import io.millrace.model.StreamEvent;
import io.millrace.source.SourceSettings;
import io.millrace.source.catalog.Shards;
import io.millrace.source.split.KeyspacePlan;
import io.millrace.source.split.ShardReport;
import io.millrace.source.split.ShardSplit;
import io.millrace.source.value.Charsets;
import io.millrace.source.vtgate.Vtgate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.metrics.MetricNames;
import org.jspecify.annotations.Nullable;

/** Emits what its shards' workers have read. Every method runs in the task thread. */
public final class ShardSourceReader implements SourceReader<StreamEvent, ShardSplit> {
  private static final int MAX_PENDING_CHECKPOINTS = 16;

  private final SourceReaderContext context;
  private final SourceSettings settings;
  private final Vtgate vtgate;
  private final Handover handover = new Handover();
  private final Map<String, ShardRunner> shards = new TreeMap<>();
  private final NavigableMap<Long, List<ShardReport>> unconfirmed = new TreeMap<>();
  private final Map<String, ShardMetrics> metrics = new ConcurrentHashMap<>();
  private final Map<String, Counter> rowsByTable = new HashMap<>();
  private @Nullable KeyspacePlan unadopted;
  private boolean planned;

  public ShardSourceReader(SourceReaderContext context, SourceSettings settings) {
    this.context = context;
    this.settings = settings;
    vtgate = new Vtgate(settings);
  }

  @Override
  public void start() {
    // Streams open when the enumerator's plan arrives.
    context
        .metricGroup()
        .gauge(
            MetricNames.CURRENT_FETCH_EVENT_TIME_LAG,
            () -> metrics.values().stream().mapToLong(ShardMetrics::lagMillis).max().orElse(0));
  }

  @Override
  public void addSplits(List<ShardSplit> splits) {
    for (ShardSplit split : splits) {
      String shard = split.shard();
      ShardMetrics own =
          metrics.computeIfAbsent(
              shard, name -> new ShardMetrics(context.metricGroup(), name, rowsByTable));
      // Any shard knows the character sets, and this one may have been replaced.
      Charsets charsets =
          new Charsets(sql -> vtgate.queryPrimary(Shards.of(vtgate).get(0), sql).get(0));
      ShardAccess access =
          new ShardAccess(settings, vtgate, shard, split.epoch(), charsets, handover, own);
      shards.put(shard, new ShardRunner(access, split));
    }
  }

  @Override
  public void notifyNoMoreSplits() {
    // The source is unbounded, so the enumerator never says this.
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    if (event instanceof KeyspacePlan plan) {
      unadopted = plan;
      handover.wake();
    }
  }

  @Override
  public InputStatus pollNext(ReaderOutput<StreamEvent> output) {
    if (unadopted != null) {
      List<String> current = unadopted.shards();
      shards
          .entrySet()
          .removeIf(shard -> shard.getValue().hasEnded() && !current.contains(shard.getKey()));
      for (ShardRunner shard : shards.values()) {
        shard.adopt(unadopted, output::collect);
      }
      unadopted = null;
      planned = true;
    }
    Handover.Delivery delivery = handover.poll();
    if (delivery == null) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    if (!delivery.worker().isCancelled()) {
      if (delivery.step() instanceof Step.Failed failed) {
        throw new SuppressRestartsException(failed.stop());
      }
      delivery
          .step()
          .rows()
          .forEach(
              rows ->
                  context
                      .metricGroup()
                      .getIOMetricGroup()
                      .getNumBytesInCounter()
                      .inc(rows.sizeInBytes()));
      Objects.requireNonNull(shards.get(delivery.worker().access.shard()))
          .apply(delivery.step(), output::collect);
    }
    return InputStatus.MORE_AVAILABLE;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return handover.available();
  }

  @Override
  public List<ShardSplit> snapshotState(long checkpoint) {
    if (planned) {
      unconfirmed.put(checkpoint, shards.values().stream().map(ShardRunner::toReport).toList());
      if (unconfirmed.size() > MAX_PENDING_CHECKPOINTS) {
        unconfirmed.pollFirstEntry();
      }
    }
    return shards.values().stream().map(ShardRunner::toSplit).toList();
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) {
    unconfirmed.getOrDefault(checkpoint, List.of()).forEach(context::sendSourceEventToCoordinator);
    unconfirmed.headMap(checkpoint, true).clear();
  }

  @Override
  public void close() {
    List<Worker> workers =
        shards.values().stream().flatMap(shard -> shard.workers().stream()).toList();
    workers.forEach(Worker::cancel);
    vtgate.close();
    try {
      for (Worker worker : workers) {
        worker.awaitEnd();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
