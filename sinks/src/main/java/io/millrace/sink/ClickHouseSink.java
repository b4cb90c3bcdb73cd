package io.millrace.sink;

import io.millrace.model.Ledger;
import io.millrace.model.Mode;
import io.millrace.model.Retry;
import io.millrace.model.Secret;
import io.millrace.model.StreamEvent;
import io.millrace.model.TargetCatalog;
import io.millrace.model.TargetReview;
import io.millrace.model.Tls;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.client.ClickHouseCatalog;
import io.millrace.sink.ledger.ClickHouseLedger;
import io.millrace.sink.target.Targets;
import io.millrace.sink.writer.ClickHouseWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.functions.Partitioner;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreWriteTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/**
 * Creates and fills one ReplacingMergeTree table per source table. Rows are written at least once,
 * and their versions make every repeat harmless, so none waits for a checkpoint. In connect mode it
 * appends {@link io.millrace.model.Records} to the user's own tables, in order.
 */
public final class ClickHouseSink
    implements Sink<StreamEvent>, SupportsPreWriteTopology<StreamEvent> {
  private static final long serialVersionUID = 1L;

  private final SinkSettings settings;

  private ClickHouseSink(SinkSettings settings) {
    this.settings = settings;
  }

  /**
   * @param pipeline the name under which the sink owns its tables
   * @param url ClickHouse's HTTP interface
   */
  public static Builder builder(String pipeline, String url, String database) {
    return new Builder(pipeline, url, database);
  }

  public SinkSettings settings() {
    return settings;
  }

  /** The ledger in this sink's database, for the source. */
  public Ledger.Factory ledger() {
    return () -> new ClickHouseLedger(settings);
  }

  /** What this sink would refuse, for the source to ask before it reads. */
  public TargetReview review() {
    return layouts -> {
      try (ClickHouse clickHouse = new ClickHouse(settings)) {
        return new Targets(clickHouse, settings).review(layouts);
      }
    };
  }

  /** The user's own tables, for the rules of connect mode. */
  public TargetCatalog.Factory catalog() {
    return () -> new ClickHouseCatalog(new ClickHouse(settings));
  }

  /** One writer owns each target, so that nothing has to coordinate a change or a sweep. */
  @Override
  public DataStream<StreamEvent> addPreWriteTopology(DataStream<StreamEvent> events) {
    return events.partitionCustom(new ByTable(), new ByTable());
  }

  @Override
  public SinkWriter<StreamEvent> createWriter(WriterInitContext context) {
    return new ClickHouseWriter(
        settings, context.metricGroup(), context.getProcessingTimeService());
  }

  private record ByTable() implements KeySelector<StreamEvent, String>, Partitioner<String> {
    @Override
    public String getKey(StreamEvent event) {
      return event.origin().table();
    }

    @Override
    public int partition(String table, int writers) {
      return Math.floorMod(table.hashCode(), writers);
    }
  }

  /** By default every table is a replica under its own name, and an invalid date stops the job. */
  public static final class Builder {
    private final String pipeline;
    private final String url;
    private final String database;
    private final Map<String, TargetSettings> targets = new HashMap<>();
    private String username = "default";
    private Secret password = new Secret("");
    private InvalidDates invalidDates = InvalidDates.FAIL;
    private OnDrop onDropColumn = OnDrop.KEEP;
    private OnDrop onDropTable = OnDrop.KEEP;
    private Mode defaultMode = Mode.REPLICA;
    private @Nullable Tls tls;
    private Replication replication = Replication.NONE;
    private @Nullable Duration deadLetterTtl;
    private boolean pausesBrokenTables;
    private Duration flushInterval = Duration.ofMillis(500);
    private Duration retryTimeout = Retry.DEFAULT_PATIENCE;

    private Builder(String pipeline, String url, String database) {
      this.pipeline = pipeline;
      this.url = url;
      this.database = database;
    }

    public Builder username(String username) {
      this.username = username;
      return this;
    }

    public Builder password(Secret password) {
      this.password = password;
      return this;
    }

    public Builder invalidDates(InvalidDates invalidDates) {
      this.invalidDates = invalidDates;
      return this;
    }

    public Builder onDropColumn(OnDrop onDropColumn) {
      this.onDropColumn = onDropColumn;
      return this;
    }

    public Builder onDropTable(OnDrop onDropTable) {
      this.onDropTable = onDropTable;
      return this;
    }

    /** How long rows may wait for more. Size and checkpoints flush too. */
    public Builder flushInterval(Duration flushInterval) {
      this.flushInterval = flushInterval;
      return this;
    }

    /** How long a transient fault may last before it stops the job. */
    public Builder retryTimeout(Duration retryTimeout) {
      this.retryTimeout = retryTimeout;
      return this;
    }

    /** For an https URL whose server needs more than Java's own certificates. */
    public Builder tls(Tls tls) {
      this.tls = tls;
      return this;
    }

    public Builder replication(Replication replication) {
      this.replication = replication;
      return this;
    }

    /** Has a row that cannot be converted set aside for this long, where it would stop the job. */
    public Builder deadLetters(Duration ttl) {
      deadLetterTtl = ttl;
      return this;
    }

    /**
     * Whether a table that cannot be written is paused in the ledger, where it would stop the job.
     */
    public Builder pauseBrokenTables(boolean pausesBrokenTables) {
      this.pausesBrokenTables = pausesBrokenTables;
      return this;
    }

    /** The mode of the tables that have no {@link #target}. */
    public Builder defaultMode(Mode defaultMode) {
      this.defaultMode = defaultMode;
      return this;
    }

    public Builder target(TargetSettings target) {
      targets.put(target.table(), target);
      return this;
    }

    /**
     * @throws IllegalArgumentException if the URL is malformed, or a name is empty
     */
    public ClickHouseSink build() {
      if (pipeline.isBlank() || database.isBlank()) {
        throw new IllegalArgumentException("the pipeline and the database each need a name");
      }
      if (tls != null && !checked(url).startsWith("https")) {
        throw new IllegalArgumentException("'tls' needs a url that starts with https");
      }
      return new ClickHouseSink(
          new SinkSettings(
              pipeline,
              checked(url),
              database,
              username,
              password,
              invalidDates,
              onDropColumn,
              onDropTable,
              flushInterval,
              retryTimeout,
              tls,
              replication,
              deadLetterTtl,
              pausesBrokenTables,
              defaultMode,
              targets));
    }

    /** The messages never quote the URL, in case it holds a password. */
    private static String checked(String url) {
      URI uri;
      try {
        uri = new URI(url);
      } catch (URISyntaxException e) {
        uri = URI.create("");
      }
      String scheme = String.valueOf(uri.getScheme());
      if (!scheme.matches("(?i)https?") || uri.getRawAuthority() == null) {
        throw new IllegalArgumentException(
            "the url must be ClickHouse's HTTP interface, such as http://127.0.0.1:8123");
      }
      if (url.contains("@") || uri.getRawQuery() != null) {
        throw new IllegalArgumentException(
            "the url must hold no credentials or parameters; use 'username' and 'password'");
      }
      boolean secure = scheme.equalsIgnoreCase("https");
      String port = uri.getRawAuthority().matches(".*:\\d+") ? "" : secure ? ":443" : ":80";
      return (secure ? "https://" : "http://")
          + uri.getRawAuthority()
          + port
          + uri.getRawPath().replaceFirst("/+$", "");
    }
  }
}
