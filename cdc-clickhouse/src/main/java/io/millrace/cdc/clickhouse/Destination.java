package io.millrace.cdc.clickhouse;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.millrace.model.Retry;
import io.millrace.model.Secret;
import io.millrace.model.Tls;
import io.millrace.sink.ClickHouseSink;
import io.millrace.sink.InvalidDates;
import io.millrace.sink.Replication;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.target.TargetEditor;
import java.io.Serializable;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.event.TableId;
import org.jspecify.annotations.Nullable;

/**
 * Where tables go, and how ClickHouse is reached.
 *
 * @param database null for the schema name of each table
 */
record Destination(
    String pipeline,
    String url,
    @Nullable String database,
    String username,
    Secret password,
    @Nullable Tls tls,
    Replication replication,
    InvalidDates invalidDates,
    Duration flushInterval,
    Duration retryTimeout)
    implements Serializable {

  /** What keeps two tables of one name from sharing a target. */
  static String ownerOf(TableId table) {
    return Stream.of(table.getNamespace(), table.getSchemaName())
        .filter(Objects::nonNull)
        .collect(joining("."));
  }

  /**
   * @throws IllegalArgumentException if the settings do not fit together
   */
  SinkSettings connection() {
    return settingsIn(requireNonNullElse(database, "default"));
  }

  TargetEditor editorOf(TableId table, ClickHouse clickHouse) {
    SinkSettings settings =
        database == null && table.getSchemaName() != null
            ? settingsIn(table.getSchemaName())
            : connection();
    return new TargetEditor(clickHouse, settings, ownerOf(table), table.getTableName());
  }

  Retry newRetry() {
    return new Retry(retryTimeout, () -> {});
  }

  private SinkSettings settingsIn(String name) {
    ClickHouseSink.Builder sink =
        ClickHouseSink.builder(pipeline, url, name)
            .username(username)
            .password(password)
            .replication(replication)
            .invalidDates(invalidDates);
    Optional.ofNullable(tls).ifPresent(sink::tls);
    return sink.build().settings();
  }
}
