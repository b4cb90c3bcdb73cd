package io.millrace.source.vtgate;

import binlogdata.Binlogdata.VEvent;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.KnownLength;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.millrace.model.TransientFailure;
import io.vitess.proto.Vtgate.VStreamRequest;
import io.vitess.proto.grpc.VitessGrpc;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One VStream, read by one thread. It asks gRPC for more only while little is unread, so a slow
 * reader slows vtgate down.
 */
public final class VStreamCall implements AutoCloseable {
  static final int READ_AHEAD_BYTES = 512 << 10;

  /** Streams ask for a heartbeat every second, so this much silence means a dead connection. */
  private static final Duration SILENCE = Duration.ofSeconds(60);

  /**
   * A binlog has a response per transaction. A reader that has caught up lets them gather for this
   * long, since waking it and the task thread costs more than a small transaction does.
   */
  private static final Duration GATHERING = Duration.ofMillis(10);

  /** Responses stay bytes until read, which keeps parsing off gRPC's own threads. */
  private static final MethodDescriptor<VStreamRequest, byte[]> METHOD =
      VitessGrpc.getVStreamMethod().toBuilder(
              VitessGrpc.getVStreamMethod().getRequestMarshaller(), new RawBytes())
          .build();

  private final ClientCall<VStreamRequest, byte[]> call;
  private final String endpoint;
  private final boolean readsBinlog;
  private final Queue<byte[]> unread = new ArrayDeque<>();
  private long unreadBytes;
  private boolean paused;
  private boolean gathering;
  private @Nullable Status end;

  VStreamCall(Channel channel, VStreamRequest request, String endpoint) {
    this.endpoint = endpoint;
    readsBinlog =
        request.getVgtid().getShardGtidsList().stream()
            .anyMatch(shard -> !shard.getGtid().isEmpty());
    call = channel.newCall(METHOD, CallOptions.DEFAULT);
    call.start(
        new ClientCall.Listener<>() {
          @Override
          public void onMessage(byte[] response) {
            if (add(response)) {
              call.request(1);
            }
          }

          @Override
          public void onClose(Status status, Metadata trailers) {
            finish(status);
          }
        },
        new Metadata());
    call.sendMessage(request);
    call.halfClose();
    call.request(1);
  }

  /** Whether {@link #next} would return a response at once. */
  public synchronized boolean hasUnread() {
    return !unread.isEmpty();
  }

  /** Waits for the next response. A VStream has no end, so its end is thrown as a failure. */
  public List<VEvent> next() throws InterruptedException {
    byte[] response = take();
    if (resume()) {
      call.request(1);
    }
    try {
      return Responses.eventsOf(response);
    } catch (IOException e) {
      throw VitessErrors.classify(Status.INTERNAL.withDescription(e.getMessage()), endpoint);
    }
  }

  private synchronized byte[] take() throws InterruptedException {
    if (readsBinlog && unread.isEmpty() && end == null) {
      gathering = true;
      TimeUnit.NANOSECONDS.timedWait(this, GATHERING.toNanos());
      gathering = false;
    }
    long deadline = System.nanoTime() + SILENCE.toNanos();
    while (unread.isEmpty()) {
      long left = deadline - System.nanoTime();
      if (end != null) {
        throw VitessErrors.classify(end, endpoint);
      }
      if (left <= 0) {
        throw new TransientFailure(
            "vitess-unavailable",
            "vtgate at " + endpoint + " sent no heartbeat for " + SILENCE.toSeconds() + " s.",
            "check vtgate and the network.");
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    byte[] response = unread.remove();
    unreadBytes -= response.length;
    return response;
  }

  private synchronized boolean add(byte[] response) {
    unread.add(response);
    unreadBytes += response.length;
    paused = unreadBytes >= READ_AHEAD_BYTES;
    if (paused || !gathering) {
      notifyAll();
    }
    return !paused;
  }

  private synchronized boolean resume() {
    boolean resumes = paused && unreadBytes < READ_AHEAD_BYTES;
    paused &= !resumes;
    return resumes;
  }

  private synchronized void finish(Status status) {
    end = status.isOk() ? Status.UNAVAILABLE.withDescription("the stream ended") : status;
    notifyAll();
  }

  @Override
  public void close() {
    call.cancel("the reader closed the stream", null);
  }

  private static final class RawBytes implements MethodDescriptor.Marshaller<byte[]> {
    @Override
    public InputStream stream(byte[] bytes) {
      return new ByteArrayInputStream(bytes);
    }

    @Override
    public byte[] parse(InputStream stream) {
      try {
        if (!(stream instanceof KnownLength)) {
          return stream.readAllBytes();
        }
        byte[] bytes = new byte[stream.available()];
        stream.readNBytes(bytes, 0, bytes.length);
        return bytes;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
