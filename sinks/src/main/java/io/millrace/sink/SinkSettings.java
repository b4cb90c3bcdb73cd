package io.millrace.sink;

import io.millrace.model.Mode;
import io.millrace.model.Names;
import io.millrace.model.Secret;
import io.millrace.model.TableLayout;
import io.millrace.model.Tls;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where and how a {@link ClickHouseSink} writes. Its builder explains the parts. */
public record SinkSettings(
    String pipeline,
    String url,
    String database,
    String username,
    Secret password,
    InvalidDates invalidDates,
    OnDrop onDropColumn,
    OnDrop onDropTable,
    Duration flushInterval,
    Duration retryTimeout,
    @Nullable Tls tls,
    Replication replication,
    @Nullable Duration deadLetterTtl,
    boolean pausesBrokenTables,
    Mode defaultMode,
    Map<String, TargetSettings> targets)
    implements Serializable {

  public SinkSettings {
    targets = Map.copyOf(targets);
  }

  public TargetSettings forTable(String table) {
    return Names.match(table, targets.keySet())
        .map(targets::get)
        .orElseGet(() -> TargetSettings.of(table, defaultMode));
  }

  /** The settings under the table's name, or else under an earlier one. */
  public TargetSettings forLayout(TableLayout layout) {
    TargetSettings settings = forTable(layout.table());
    if (Names.match(layout.table(), targets.keySet()).isEmpty()) {
      for (String former : layout.history().formerTables()) {
        if (Names.match(former, targets.keySet()).isPresent()) {
          settings = forTable(former).inheritedBy(layout.table());
        }
      }
    }
    return settings;
  }

  public String targetOf(String table) {
    return Objects.requireNonNullElse(forTable(table).target(), table);
  }
}
