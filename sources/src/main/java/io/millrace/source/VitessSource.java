package io.millrace.source;

import io.millrace.model.Ledger;
import io.millrace.model.Mode;
import io.millrace.model.NameFilter;
import io.millrace.model.Retry;
import io.millrace.model.StreamEvent;
import io.millrace.model.StreamEventType;
import io.millrace.model.TargetReview;
import io.millrace.source.enumerator.EnumeratorState;
import io.millrace.source.enumerator.Planner;
import io.millrace.source.enumerator.ShardEnumerator;
import io.millrace.source.reader.ShardSourceReader;
import io.millrace.source.split.ShardSplit;
import io.millrace.source.split.StateSerializer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a Vitess keyspace over VStream, one split per shard. The job must have checkpoints on:
 * readers report to the enumerator when one completes.
 */
public final class VitessSource
    implements Source<StreamEvent, ShardSplit, EnumeratorState>, ResultTypeQueryable<StreamEvent> {
  private static final long serialVersionUID = 1L;

  private final SourceSettings settings;
  private final Planner.Surroundings surroundings;

  private VitessSource(SourceSettings settings, Planner.Surroundings surroundings) {
    this.settings = settings;
    this.surroundings = surroundings;
  }

  /**
   * @param endpoint vtgate's gRPC port, as host:port
   */
  public static Builder builder(String endpoint, String keyspace) {
    return new Builder(endpoint, keyspace);
  }

  public SourceSettings settings() {
    return settings;
  }

  /** The name under which this source reports its progress to the ledger. */
  public String run() {
    return surroundings.run();
  }

  /** Always unbounded, because a job that finishes discards its checkpoints. */
  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<StreamEvent, ShardSplit> createReader(SourceReaderContext context) {
    return new ShardSourceReader(context, settings);
  }

  @Override
  public SplitEnumerator<ShardSplit, EnumeratorState> createEnumerator(
      SplitEnumeratorContext<ShardSplit> context) {
    return restoreEnumerator(context, new EnumeratorState(null, List.of()));
  }

  @Override
  public SplitEnumerator<ShardSplit, EnumeratorState> restoreEnumerator(
      SplitEnumeratorContext<ShardSplit> context, EnumeratorState state) {
    return new ShardEnumerator(context, settings, surroundings, state);
  }

  @Override
  public SimpleVersionedSerializer<ShardSplit> getSplitSerializer() {
    return new StateSerializer<>(ShardSplit.class);
  }

  @Override
  public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
    return new StateSerializer<>(EnumeratorState.class, EnumeratorState::refused);
  }

  @Override
  public TypeInformation<StreamEvent> getProducedType() {
    return StreamEventType.INSTANCE;
  }

  /** By default the source copies every user table from replica tablets, then streams. */
  public static final class Builder {
    private final String endpoint;
    private final String keyspace;
    private final List<TableSelection> tables = new ArrayList<>();
    private final List<Pattern> excludedTables = new ArrayList<>();
    private TabletType tabletType = TabletType.REPLICA;
    private Start start = new Start.Copy();
    private Mode defaultMode = Mode.REPLICA;
    private NameFilter tableFilter = NameFilter.ALL;
    private NameFilter columnFilter = NameFilter.ALL;
    private VitessAccess access;
    private int copyRate;
    private boolean copiesFirst;
    private boolean positions;
    private boolean pausesBrokenTables;
    private boolean otherTables;
    private boolean propagateNewColumns;
    private boolean includeNewTables;
    private OnIncompatible onIncompatible = OnIncompatible.FAIL;
    private Duration retryTimeout = Retry.DEFAULT_PATIENCE;
    private Ledger.@Nullable Factory ledger;
    private TargetReview review = layouts -> List.of();

    private Builder(String endpoint, String keyspace) {
      this.endpoint = endpoint;
      this.keyspace = keyspace;
      access = VitessAccess.usualFor(endpoint);
    }

    public Builder access(VitessAccess access) {
      this.access = access;
      return this;
    }

    /** The most rows per second that a copy reads from one shard; 0 for no limit. */
    public Builder copyRate(int copyRate) {
      this.copyRate = copyRate;
      return this;
    }

    /**
     * Whether a shard's binlog waits until its copies are read, for a consumer that goes by the
     * order of rows and not by their versions.
     */
    public Builder copiesFirst(boolean copiesFirst) {
      this.copiesFirst = copiesFirst;
      return this;
    }

    /** Whether every batch has {@link io.millrace.model.Rows#positions}. */
    public Builder positions(boolean positions) {
      this.positions = positions;
      return this;
    }

    /** Whether a table that cannot go on is paused in the ledger, where it would stop the job. */
    public Builder pauseBrokenTables(boolean pausesBrokenTables) {
      this.pausesBrokenTables = pausesBrokenTables;
      return this;
    }

    public Builder tabletType(TabletType tabletType) {
      this.tabletType = tabletType;
      return this;
    }

    public Builder start(Start start) {
      this.start = start;
      return this;
    }

    /** Once a table is named, others are read only after {@link #otherTables}. */
    public Builder table(TableSelection table) {
      tables.add(table);
      return this;
    }

    public Builder otherTables() {
      otherTables = true;
      return this;
    }

    /** Leaves out the unnamed tables whose whole name matches. */
    public Builder excludeTables(Pattern pattern) {
      excludedTables.add(pattern);
      return this;
    }

    /** The mode of the tables that are not named. */
    public Builder defaultMode(Mode defaultMode) {
      this.defaultMode = defaultMode;
      return this;
    }

    /**
     * Debezium's lists: of the unnamed tables as keyspace.table, and of all columns as
     * keyspace.table.column.
     */
    public Builder filters(NameFilter tables, NameFilter columns) {
      tableFilter = tables;
      columnFilter = columns;
      return this;
    }

    /** Whether columns added later are read, in the tables that include them. */
    public Builder propagateNewColumns(boolean propagateNewColumns) {
      this.propagateNewColumns = propagateNewColumns;
      return this;
    }

    /** Whether tables created after the first start are read. */
    public Builder includeNewTables(boolean includeNewTables) {
      this.includeNewTables = includeNewTables;
      return this;
    }

    public Builder onIncompatible(OnIncompatible onIncompatible) {
      this.onIncompatible = onIncompatible;
      return this;
    }

    /** How long a transient fault may last before it stops the job. */
    public Builder retryTimeout(Duration retryTimeout) {
      this.retryTimeout = retryTimeout;
      return this;
    }

    /** Without a ledger, generations come from the clock and are kept in the source's state. */
    public Builder ledger(Ledger.Factory ledger) {
      this.ledger = ledger;
      return this;
    }

    /** Lets the sink refuse tables before anything is read. */
    public Builder review(TargetReview review) {
      this.review = review;
      return this;
    }

    /**
     * @throws IllegalArgumentException if the endpoint or the keyspace is malformed
     */
    public VitessSource build() {
      if (!isEndpoint(endpoint)) {
        throw new IllegalArgumentException(
            "the endpoint must be the host and gRPC port of vtgate, such as 127.0.0.1:15991");
      }
      if (access.mysqlEndpoint() != null && !isEndpoint(access.mysqlEndpoint())) {
        throw new IllegalArgumentException(
            "the mysql-endpoint must be a host and a port, such as 127.0.0.1:15306");
      }
      if (keyspace.isBlank()) {
        throw new IllegalArgumentException("the keyspace must not be empty");
      }
      return new VitessSource(
          new SourceSettings(
              endpoint,
              keyspace,
              tabletType,
              start,
              tables,
              otherTables || tables.isEmpty(),
              excludedTables,
              defaultMode,
              tableFilter,
              columnFilter,
              propagateNewColumns,
              includeNewTables,
              onIncompatible,
              retryTimeout,
              access,
              copyRate,
              copiesFirst,
              positions,
              pausesBrokenTables),
          new Planner.Surroundings(UUID.randomUUID().toString(), ledger, review));
    }

    private static boolean isEndpoint(String text) {
      return text.matches("([A-Za-z0-9._-]+|\\[[0-9A-Fa-f:.]+]):[1-9][0-9]{0,4}")
          && Integer.parseInt(text.substring(text.lastIndexOf(':') + 1)) <= 65_535;
    }
  }
}
