package io.millrace.benchmark.replay;

import static java.util.Objects.requireNonNull;

import binlogdata.Binlogdata.ShardGtid;
import com.google.protobuf.InvalidProtocolBufferException;
import io.grpc.CallOptions;
import io.grpc.HandlerRegistry;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.ServerMethodDefinition;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.millrace.benchmark.data.Backlog;
import io.vitess.proto.Vtgate.VStreamRequest;
import io.vitess.proto.grpc.VitessGrpc;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Stands before vtgate. It answers a request for the backlog from a tape, which it records the
 * first time, and passes every other call on.
 */
public final class ReplayServer implements AutoCloseable {
  private final Backlog backlog;
  private final ManagedChannel vtgate;
  private final Server server;
  private final Map<VStreamRequest, Tape> tapes = new ConcurrentHashMap<>();
  private volatile Showing showing = new Showing(1, 1);

  /** One run's streams, which wait with their responses ready until the clock starts. */
  public static final class Showing {
    private final int passes;
    private final CountDownLatch waiting;
    private final CountDownLatch started = new CountDownLatch(1);

    private Showing(int passes, int streams) {
      this.passes = passes;
      waiting = new CountDownLatch(streams);
    }

    public boolean isReady() {
      return waiting.getCount() == 0;
    }

    public void start() {
      started.countDown();
    }
  }

  public ReplayServer(String endpoint, Backlog backlog) throws IOException {
    this.backlog = backlog;
    vtgate =
        NettyChannelBuilder.forTarget(endpoint)
            .usePlaintext()
            .maxInboundMessageSize(1 << 30)
            .build();
    // Connecting late would eat into the first client's timeout.
    vtgate.getState(true);
    server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .permitKeepAliveTime(1, TimeUnit.SECONDS)
            .fallbackHandlerRegistry(new EveryMethod())
            .build()
            .start();
  }

  public String endpoint() {
    return "127.0.0.1:" + server.getPort();
  }

  public Showing nextShowing(int passes) {
    Showing next = new Showing(passes, backlog.start().size());
    showing = next;
    return next;
  }

  private final class EveryMethod extends HandlerRegistry {
    @Override
    public ServerMethodDefinition<?, ?> lookupMethod(String name, @Nullable String authority) {
      return ServerMethodDefinition.create(
          Raw.method(name),
          ServerCalls.asyncServerStreamingCall(
              (request, client) ->
                  answer(name, request, (ServerCallStreamObserver<byte[]>) client)));
    }
  }

  private void answer(String method, byte[] request, ServerCallStreamObserver<byte[]> client) {
    client.setOnCancelHandler(() -> {});
    try {
      if (method.equals(VitessGrpc.getVStreamMethod().getFullMethodName())) {
        VStreamRequest parsed = VStreamRequest.parseFrom(request);
        ShardGtid from = parsed.getVgtid().getShardGtids(0);
        if (from.getGtid().equals(backlog.isCopy() ? "" : backlog.start().get(from.getShard()))) {
          play(parsed, requireNonNull(backlog.end().get(from.getShard())), client);
          return;
        }
      }
      ClientCalls.blockingServerStreamingCall(
              vtgate, Raw.method(method), CallOptions.DEFAULT, request)
          .forEachRemaining(client::onNext);
      client.onCompleted();
    } catch (InvalidProtocolBufferException | StatusRuntimeException | InterruptedException e) {
      client.onError(e);
    }
  }

  /** The stream stays open after its last response, as an idle one does. */
  private void play(VStreamRequest request, String end, ServerCallStreamObserver<byte[]> client)
      throws InterruptedException {
    Showing now = showing;
    Tape tape = tapes.computeIfAbsent(request, unseen -> new Tape(vtgate, request, end));
    Iterator<byte[]> responses = tape.responses(now.passes).iterator();
    now.waiting.countDown();
    now.started.await();
    client.setOnReadyThreshold(1 << 20);
    Runnable send =
        () -> {
          while (client.isReady() && responses.hasNext()) {
            client.onNext(responses.next());
          }
        };
    client.setOnReadyHandler(send);
    send.run();
  }

  @Override
  public void close() {
    server.shutdownNow();
    vtgate.shutdownNow();
  }
}
