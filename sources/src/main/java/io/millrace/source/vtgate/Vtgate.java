package io.millrace.source.vtgate;

import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.millrace.model.GtidSet;
import io.millrace.source.SourceSettings;
import io.millrace.source.TabletType;
import io.vitess.proto.Query.BoundQuery;
import io.vitess.proto.Vtgate.Session;
import io.vitess.proto.Vtgate.StreamExecuteRequest;
import io.vitess.proto.Vtgate.VStreamRequest;
import io.vitess.proto.grpc.VitessGrpc;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * A connection to vtgate, for one keyspace and any thread. Failures come out as {@link
 * VitessErrors} classifies them.
 */
public final class Vtgate implements AutoCloseable {
  /** Far above Vitess's own 16 MiB, so that raising the limit there is enough. */
  private static final int MAX_MESSAGE_BYTES = 1 << 30;

  private static final int QUERY_SECONDS = 120;
  private static final int GREETING_SECONDS = 5;

  private final String endpoint;
  private final String keyspace;
  private final ManagedChannel channel;

  public Vtgate(SourceSettings settings) {
    endpoint = settings.endpoint();
    keyspace = settings.keyspace();
    int colon = endpoint.lastIndexOf(':');
    channel =
        NettyChannelBuilder.forAddress(
                endpoint.substring(0, colon), Integer.parseInt(endpoint.substring(colon + 1)))
            .usePlaintext()
            .directExecutor()
            .disableRetry()
            .maxInboundMessageSize(MAX_MESSAGE_BYTES)
            // Errors travel as metadata, and Vitess quotes whole statements in them.
            .maxInboundMetadataSize(1 << 20)
            .keepAliveTime(30, TimeUnit.SECONDS)
            .build();
  }

  public String endpoint() {
    return endpoint;
  }

  public String keyspace() {
    return keyspace;
  }

  /** Every serving shard of every keyspace, as "keyspace/shard". It fails within seconds. */
  public List<String> allShards() {
    return query("", "show vitess_shards", GREETING_SECONDS).stream()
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
                2 * GREETING_SECONDS)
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
    channel.shutdownNow();
  }
}
