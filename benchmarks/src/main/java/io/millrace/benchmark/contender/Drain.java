package io.millrace.benchmark.contender;

import binlogdata.Binlogdata.Filter;
import binlogdata.Binlogdata.Rule;
import binlogdata.Binlogdata.ShardGtid;
import binlogdata.Binlogdata.VEvent;
import binlogdata.Binlogdata.VGtid;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.StreamObserver;
import io.millrace.benchmark.data.Backlog;
import io.millrace.benchmark.data.Form;
import io.vitess.proto.Topodata;
import io.vitess.proto.Vtgate.VStreamRequest;
import io.vitess.proto.Vtgate.VStreamResponse;
import io.vitess.proto.grpc.VitessGrpc;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The limit that the source sets: a client in this process that only counts the rows. */
public final class Drain implements Contender {
  @Override
  public Form form() {
    return Form.REPLICA;
  }

  @Override
  public Run start(Task task) {
    Counting counting =
        new Counting(
            NettyChannelBuilder.forTarget(task.endpoint())
                .usePlaintext()
                .directExecutor()
                .maxInboundMessageSize(1 << 30)
                .build());
    Backlog backlog = task.backlog();
    backlog
        .start()
        .forEach(
            (shard, position) ->
                VitessGrpc.newStub(counting.channel)
                    .vStream(
                        VStreamRequest.newBuilder()
                            .setTabletType(Topodata.TabletType.PRIMARY)
                            .setVgtid(
                                VGtid.newBuilder()
                                    .addShardGtids(
                                        ShardGtid.newBuilder()
                                            .setKeyspace(backlog.keyspace())
                                            .setShard(shard)
                                            .setGtid(backlog.isCopy() ? "" : position)))
                            .setFilter(
                                Filter.newBuilder()
                                    .addRules(Rule.newBuilder().setMatch("/^orders_")))
                            .build(),
                        counting));
    return counting;
  }

  private static final class Counting implements Run, StreamObserver<VStreamResponse> {
    private final ManagedChannel channel;
    private final AtomicLong rows = new AtomicLong();
    private volatile @Nullable Throwable failure;

    Counting(ManagedChannel channel) {
      this.channel = channel;
    }

    @Override
    public void onNext(VStreamResponse response) {
      for (VEvent event : response.getEventsList()) {
        rows.addAndGet(event.getRowEvent().getRowChangesCount());
      }
    }

    @Override
    public void onError(Throwable error) {
      failure = error;
    }

    @Override
    public void onCompleted() {
      failure = new IOException("the stream ended");
    }

    @Override
    public List<ProcessHandle> processes() {
      return List.of();
    }

    @Override
    public void requireRunning() throws IOException {
      if (failure != null) {
        throw new IOException(failure);
      }
    }

    @Override
    public OptionalLong rowsDropped() {
      return OptionalLong.of(rows.get());
    }

    @Override
    public void close() {
      channel.shutdownNow();
    }
  }
}
