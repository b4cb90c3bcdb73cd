package io.millrace.sink;

import io.millrace.model.Mode;
import io.millrace.model.Names;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;

/** Where and how a {@link ClickHouseSink} writes. Its builder explains the parts. */
public record SinkSettings(
    String pipeline,
    String url,
    String database,
    String username,
    Secret password,
    InvalidDates invalidDates,
    Duration flushInterval,
    Duration retryTimeout,
    Map<String, TargetSettings> targets)
    implements Serializable {

  public SinkSettings {
    targets = Map.copyOf(targets);
  }

  public TargetSettings forTable(String table) {
    return Names.match(table, targets.keySet())
        .map(targets::get)
        .orElseGet(() -> TargetSettings.of(table, Mode.REPLICA));
  }

  public String targetOf(String table) {
    return Objects.requireNonNullElse(forTable(table).target(), table);
  }
}
