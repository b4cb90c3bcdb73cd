package io.millrace.source.vtgate;

import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.EventLoop;
import io.grpc.netty.shaded.io.netty.channel.SingleThreadIoEventLoop;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.TimeUnit;

/**
 * The thread of one gRPC channel. gRPC's shared ones end a second after their last channel, when
 * Flink has already closed the class loader that they need for it.
 */
final class NetworkThread {
  private static final int END_SECONDS = 2;

  private final EventLoop loop =
      new SingleThreadIoEventLoop(
          null, new DefaultThreadFactory("millrace-grpc", true), NioIoHandler.newFactory());

  NettyChannelBuilder serve(NettyChannelBuilder builder) {
    return builder.eventLoopGroup(loop).channelType(NioSocketChannel.class);
  }

  /** Returns once the channel and the thread have ended, in an interrupted thread too. */
  void endWith(ManagedChannel channel) {
    boolean interrupted = Thread.interrupted();
    try {
      channel.shutdownNow().awaitTermination(END_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    loop.shutdownGracefully(0, END_SECONDS, TimeUnit.SECONDS)
        .awaitUninterruptibly(END_SECONDS, TimeUnit.SECONDS);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
