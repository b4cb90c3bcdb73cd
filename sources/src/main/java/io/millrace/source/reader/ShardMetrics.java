package io.millrace.source.reader;

import io.millrace.model.Rows;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;

/** One shard's metrics. The gauges are read by Flink's own threads. */
final class ShardMetrics {

  private final Counter retries;
  private final Counter schemaChanges;
  private final Map<String, Counter> rows;
  private final MetricGroup reader;

  /** A shard that has said nothing yet is as late as its reader is old. */
  private volatile long currentAsOf = System.currentTimeMillis();

  private volatile long retentionSeconds;
  private volatile boolean ended;

  /**
   * @param rowsByTable shared by the shards of one reader
   */
  ShardMetrics(MetricGroup reader, String shard, Map<String, Counter> rowsByTable) {
    this.reader = reader;
    rows = rowsByTable;
    MetricGroup group = reader.addGroup("shard", shard);
    retries = group.counter("retries", new ThreadSafeSimpleCounter());
    schemaChanges = group.counter("schemaChanges");
    group.gauge("lagMillis", this::lagMillis);
    group.gauge(
        "binlogSecondsLeft",
        () ->
            retentionSeconds == 0 || ended
                ? Long.MAX_VALUE
                : retentionSeconds - lagMillis() / 1000);
  }

  /** It grows for as long as neither a commit nor the primary shows that nothing is unread. */
  long lagMillis() {
    return ended ? 0 : Math.max(0, System.currentTimeMillis() - currentAsOf);
  }

  Counter retries() {
    return retries;
  }

  /** For any thread. */
  void retention(Duration retention) {
    retentionSeconds = retention.toSeconds();
  }

  /** Flink cannot remove a metric, so that of a shard which has been replaced must look healthy. */
  void ended(boolean hasEnded) {
    ended = hasEnded;
  }

  void record(Step step) {
    for (Rows batch : step.rows()) {
      rows.computeIfAbsent(
              batch.origin().table(), table -> reader.addGroup("table", table).counter("rows"))
          .inc(batch.count());
    }
    if (step instanceof Step.Changes changes) {
      currentAsOf = changes.currentAsOf() == 0 ? currentAsOf : changes.currentAsOf();
      schemaChanges.inc(changes.schemaEvents());
    }
  }
}
