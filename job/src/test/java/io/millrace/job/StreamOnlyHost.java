package io.millrace.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.vitess.proto.Vtgate.VStreamRequest;
import io.vitess.proto.Vtgate.VStreamResponse;
import io.vitess.proto.grpc.VitessGrpc;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Stands before a real vtgate as a hosted one does: it wants Basic credentials, and serves only
 * VStream.
 */
final class StreamOnlyHost implements AutoCloseable {
  final Set<String> cells = ConcurrentHashMap.newKeySet();
  private final ManagedChannel vtgate;
  private final Server server;

  StreamOnlyHost(String upstream, String credentials) throws IOException {
    vtgate = NettyChannelBuilder.forTarget(upstream).usePlaintext().build();
    VitessGrpc.VitessImplBase streams =
        new VitessGrpc.VitessImplBase() {
          @Override
          public void vStream(VStreamRequest request, StreamObserver<VStreamResponse> client) {
            cells.add(request.getFlags().getCells());
            VitessGrpc.newStub(vtgate).vStream(request, client);
          }
        };
    ServerInterceptor guard =
        new ServerInterceptor() {
          @Override
          public <Q, A> ServerCall.Listener<Q> interceptCall(
              ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
            if (("Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)))
                .equals(
                    headers.get(
                        Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER)))) {
              return next.startCall(call, headers);
            }
            call.close(Status.UNAUTHENTICATED, new Metadata());
            return new ServerCall.Listener<>() {};
          }
        };
    server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .addService(ServerInterceptors.intercept(streams, guard))
            .build()
            .start();
  }

  String address() {
    return "127.0.0.1:" + server.getPort();
  }

  @Override
  public void close() {
    server.shutdownNow();
    vtgate.shutdownNow();
  }
}
