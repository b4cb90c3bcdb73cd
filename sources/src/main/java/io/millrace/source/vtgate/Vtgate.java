package io.millrace.source.vtgate;

import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.millrace.model.GtidSet;
import io.millrace.source.SourceSettings;
import io.millrace.source.TabletType;
import io.millrace.source.VitessAccess;
import io.vitess.proto.Query.BoundQuery;
import io.vitess.proto.Vtgate.Session;
import io.vitess.proto.Vtgate.StreamExecuteRequest;
import io.vitess.proto.Vtgate.VStreamRequest;
import io.vitess.proto.grpc.VitessGrpc;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A connection to vtgate, for one keyspace and any thread. Failures come out as {@link
 * VitessErrors} classifies them.
 */
public final class Vtgate implements AutoCloseable {
  /** Below both vttablet's own cap on a result, 10,000, and PlanetScale's 100,000. */
  private static final int CAPPED_ROWS = 5000;

  private static final int UNCAPPED_ROWS = 100_000_000;

  private static final int QUERY_SECONDS = 120;
  private static final int GREETING_SECONDS = 10;

  private final String endpoint;
  private final String keyspace;
  private final NetworkThread thread = new NetworkThread();
  private final ManagedChannel channel;

  private final @Nullable MySqlQueries mysql;
  private final boolean basicAuth;

  public Vtgate(SourceSettings settings) {
    endpoint = settings.endpoint();
    keyspace = settings.keyspace();
    VitessAccess access = settings.access();
    channel = Channels.open(endpoint, access, thread);
    mysql =
        access.mysqlEndpoint() == null ? null : new MySqlQueries(access, access.mysqlEndpoint());
    basicAuth = access.auth() == VitessAccess.Auth.BASIC;
  }

  /** How many rows one query may ask for. */
  public int maxRows() {
    return mysql != null || basicAuth ? CAPPED_ROWS : UNCAPPED_ROWS;
  }

  public String endpoint() {
    return endpoint;
  }

  public String keyspace() {
    return keyspace;
  }

  /**
   * Every shard of every keyspace that serves this type of tablet, as "keyspace/shard". It fails
   * within seconds.
   */
  public List<String> allShards(TabletType type) {
    return query("@" + type, "show vitess_shards", GREETING_SECONDS).stream()
        .map(row -> row.text(0))
        .toList();
  }

  /** Runs a statement that vtgate answers or routes itself. */
  public List<ResultRow> queryKeyspace(String sql) {
    return query(keyspace, sql, QUERY_SECONDS);
  }

  public List<ResultRow> queryPrimary(String shard, String sql) {
    return query(target(shard, TabletType.PRIMARY), sql, QUERY_SECONDS);
  }

  /** What one tablet of this type has committed, and what it no longer has in its binlog. */
  public BinlogSpan binlogSpan(String shard, TabletType type) {
    ResultRow row =
        query(
                target(shard, type),
                "select @@global.gtid_purged, @@global.gtid_executed",
                GREETING_SECONDS)
            .get(0);
    return new BinlogSpan(GtidSet.parse(row.text(0)), GtidSet.parse(row.text(1)));
  }

  public GtidSet primaryPosition(String shard) {
    return binlogSpan(shard, TabletType.PRIMARY).executed();
  }

  /** The two ends of a tablet's binlog. */
  public record BinlogSpan(GtidSet purged, GtidSet executed) {}

  public VStreamCall stream(VStreamRequest request) {
    return new VStreamCall(channel, request, endpoint);
  }

  private String target(String shard, TabletType type) {
    return keyspace + ":" + shard + "@" + type;
  }

  /** The streaming call has no cap on rows, which a wide schema's columns would exceed. */
  private List<ResultRow> query(String target, String sql, int seconds) {
    if (mysql != null) {
      return mysql.query(target, sql, seconds);
    }
    StreamExecuteRequest request =
        StreamExecuteRequest.newBuilder()
            .setSession(Session.newBuilder().setTargetString(target).setAutocommit(true))
            .setQuery(BoundQuery.newBuilder().setSql(sql))
            .build();
    List<ResultRow> rows = new ArrayList<>();
    try {
      VitessGrpc.newBlockingStub(channel)
          .withDeadlineAfter(seconds, TimeUnit.SECONDS)
          .streamExecute(request)
          .forEachRemaining(
              response ->
                  response.getResult().getRowsList().forEach(row -> rows.add(new ResultRow(row))));
    } catch (StatusRuntimeException e) {
      // Retry does the backing off; gRPC's own would add up to two minutes to an outage.
      channel.resetConnectBackoff();
      throw VitessErrors.classify(e.getStatus(), endpoint);
    }
    return rows;
  }

  @Override
  public void close() {
    thread.endWith(channel);
    if (mysql != null) {
      mysql.close();
    }
  }
}
