package io.millrace.source.reader;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.source.Fixtures;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.junit.jupiter.api.Test;

class ShardMetricsTest {
  private static final long HOUR = Duration.ofHours(1).toMillis();

  private final Map<String, Gauge<?>> gauges = new HashMap<>();
  private final MetricGroup group =
      new UnregisteredMetricsGroup() {
        @Override
        public MetricGroup addGroup(String key, String value) {
          return this;
        }

        @Override
        public <T, G extends Gauge<T>> G gauge(String name, G gauge) {
          gauges.put(name, gauge);
          return gauge;
        }
      };

  private static Step newsAsOf(long millis) {
    return new Step.Changes(List.of(), Fixtures.position(1), millis, 0, false, Map.of(), Map.of());
  }

  private long value(String name) {
    return (Long) gauges.get(name).getValue();
  }

  @Test
  void aSilentShardIsAsLateAsItsLastNewsIsOld() {
    ShardMetrics metrics = new ShardMetrics(group, "0", new HashMap<>());
    metrics.retention(Duration.ofHours(3));
    metrics.record(newsAsOf(System.currentTimeMillis() - HOUR));
    metrics.record(newsAsOf(0));
    assertThat(value("lagMillis")).isBetween(HOUR, 2 * HOUR);
    assertThat(value("binlogSecondsLeft")).isBetween(3600L, 7200L);

    metrics.ended(true);
    assertThat(value("lagMillis")).isZero();
  }
}
