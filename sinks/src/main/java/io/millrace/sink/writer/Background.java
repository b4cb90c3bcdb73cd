package io.millrace.sink.writer;

import io.millrace.model.PipelineStop;
import io.millrace.model.Retry;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Runs inserts and sweeps off the task thread, with retries. The first failure is kept for the task
 * thread, and ends every wait.
 */
final class Background implements AutoCloseable {
  private static final int CONCURRENT_INSERTS = 4;

  private final Supplier<Retry> retries;
  private final ExecutorService inserts =
      Executors.newFixedThreadPool(
          CONCURRENT_INSERTS, new ExecutorThreadFactory("millrace-insert"));
  private final ExecutorService chores =
      Executors.newSingleThreadExecutor(new ExecutorThreadFactory("millrace-sweep"));
  private volatile long lastInsertMillis;
  private long bytesInFlight;
  private @Nullable PipelineStop failure;

  Background(Supplier<Retry> retries) {
    this.retries = retries;
  }

  CompletableFuture<Void> insert(int bytes, Runnable insert) {
    return insert(CompletableFuture.completedFuture(null), bytes, insert);
  }

  /** Inserts once {@code after} has succeeded. */
  CompletableFuture<Void> insert(CompletableFuture<Void> after, int bytes, Runnable insert) {
    addInFlight(bytes);
    // The bytes stay in flight after a failure, so that no flush can pass for complete.
    return after.thenRunAsync(() -> timed(insert), inserts).thenRun(() -> addInFlight(-bytes));
  }

  /** Runs work that no checkpoint waits for, once {@code after} has succeeded. */
  @SuppressWarnings("FutureReturnValueIgnored") // A failure is kept in the field.
  void chore(CompletableFuture<Void> after, Runnable chore) {
    after.thenRunAsync(() -> retrying(chore), chores);
  }

  /** Waits until at most this many bytes are being inserted. */
  synchronized void awaitInFlight(long bytes) throws InterruptedException {
    while (failure == null && bytesInFlight > bytes) {
      wait();
    }
    throwIfFailed();
  }

  synchronized void throwIfFailed() {
    if (failure != null) {
      throw failure;
    }
  }

  private synchronized void addInFlight(long bytes) {
    bytesInFlight += bytes;
    notifyAll();
  }

  /** How long the last insert took, retries included. */
  long lastInsertMillis() {
    return lastInsertMillis;
  }

  private void timed(Runnable insert) {
    long began = System.nanoTime();
    retrying(insert);
    lastInsertMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
  }

  private void retrying(Runnable work) {
    try {
      retries.get().run(work);
    } catch (InterruptedException | RuntimeException | Error e) {
      PipelineStop stop = PipelineStop.of(e);
      fail(stop);
      throw stop;
    }
  }

  private synchronized void fail(PipelineStop stop) {
    if (failure == null) {
      failure = stop;
    }
    notifyAll();
  }

  @Override
  public void close() {
    inserts.shutdownNow();
    chores.shutdownNow();
  }
}
