package io.millrace.source.reader;

import io.millrace.model.PipelineStop;
import io.millrace.model.Retry;
import io.millrace.model.TransientFailure;
import java.time.Duration;

/** A thread that reads one stream of a shard, and opens it again after a transient failure. */
abstract class Worker {
  /**
   * How long a stream may bring nothing though it should. It doubles with each failure in a row.
   */
  private static final Duration FIRST_STALL = Duration.ofSeconds(30);

  final ShardAccess access;
  final Retry retry;
  private final Thread thread;
  private volatile boolean cancelled;

  Worker(ShardAccess access, String job) {
    this.access = access;
    retry = access.newRetry();
    thread = new Thread(this::run, "millrace-" + job + "-" + access.shard());
    thread.setDaemon(true);
  }

  /** One attempt, from what was last delivered. It returns when the work is done. */
  abstract void read() throws InterruptedException;

  final void start() {
    thread.start();
  }

  /** Steps that it has already delivered are to be dropped. */
  final void cancel() {
    cancelled = true;
    thread.interrupt();
  }

  final boolean isCancelled() {
    return cancelled;
  }

  final void awaitEnd() throws InterruptedException {
    thread.join(Duration.ofSeconds(5).toMillis());
  }

  final void deliver(Step step) throws InterruptedException {
    access.handover().put(this, step);
  }

  /** vtgate's heartbeats go on while a tablet is stuck, or while it waits for one. */
  final void failIfStalled(long sinceNanos, String what) {
    Duration limit = FIRST_STALL.multipliedBy(1L << Math.min(retry.failures(), 6));
    if (System.nanoTime() - sinceNanos > limit.toNanos()) {
      throw new TransientFailure(
          "stream-stalled",
          "%s on shard %s has brought nothing for %s s."
              .formatted(what, access.shard(), limit.toSeconds()),
          "check the shard's "
              + access.settings().tabletType()
              + " tablets, their replication and the tablet throttler.");
    }
  }

  private void run() {
    try {
      try {
        readWithRetries();
      } catch (RuntimeException | Error failure) {
        if (!cancelled) {
          deliver(new Step.Failed(PipelineStop.of(failure)));
        }
      }
    } catch (InterruptedException cancellation) {
      Thread.currentThread().interrupt();
    }
  }

  private void readWithRetries() throws InterruptedException {
    while (!cancelled) {
      try {
        read();
        return;
      } catch (TransientFailure failure) {
        if (!cancelled) {
          retry.failed(failure);
        }
      }
    }
  }
}
