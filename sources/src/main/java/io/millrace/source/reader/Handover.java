package io.millrace.source.reader;

import io.millrace.model.Rows;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Passes steps from the workers to the task thread. It is bounded in bytes, and first come first.
 */
final class Handover {
  private static final int CAPACITY_BYTES = 4 << 20;
  private static final int STEP_BYTES = 1 << 10;

  record Delivery(Worker worker, Step step, int bytes) {}

  private final Semaphore room = new Semaphore(CAPACITY_BYTES, true);
  private final Queue<Delivery> deliveries = new ArrayDeque<>();
  private CompletableFuture<Void> available = new CompletableFuture<>();

  /** Waits for room. A step larger than the whole capacity waits until it is alone. */
  void put(Worker worker, Step step) throws InterruptedException {
    long size = STEP_BYTES + step.rows().stream().mapToLong(Rows::sizeInBytes).sum();
    int bytes = (int) Math.min(size, CAPACITY_BYTES);
    room.acquire(bytes);
    synchronized (this) {
      deliveries.add(new Delivery(worker, step, bytes));
    }
    wake();
  }

  synchronized @Nullable Delivery poll() {
    Delivery delivery = deliveries.poll();
    if (delivery != null) {
      room.release(delivery.bytes);
    } else if (available.isDone()) {
      available = new CompletableFuture<>();
    }
    return delivery;
  }

  synchronized CompletableFuture<Void> available() {
    return available;
  }

  void wake() {
    available().complete(null);
  }
}
