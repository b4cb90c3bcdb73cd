package io.millrace.benchmark.measure;

import io.millrace.benchmark.contender.Contender;
import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for a run, and fails if that stops or takes far too long. */
final class Patience {
  private static final Duration LIMIT = Duration.ofMinutes(5);
  private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(3);

  private Patience() {}

  static void until(Contender.Run run, int pollMillis, Callable<Boolean> done) throws Exception {
    long began = System.nanoTime();
    long checked = began;
    while (!done.call()) {
      Thread.sleep(pollMillis);
      if (System.nanoTime() - checked > BETWEEN_CHECKS.toNanos()) {
        run.requireRunning();
        checked = System.nanoTime();
      }
      if (checked - began > LIMIT.toNanos()) {
        throw new IllegalStateException(
            "A run is not done after " + LIMIT.toMinutes() + " minutes.");
      }
    }
  }
}
