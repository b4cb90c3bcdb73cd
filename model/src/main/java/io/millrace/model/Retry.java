package io.millrace.model;

import java.time.Duration;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Backs off after transient failures, says so each time, and gives up. For one thread. */
public final class Retry {
  public static final Duration DEFAULT_PATIENCE = Duration.ofMinutes(15);

  private static final Logger LOG = LoggerFactory.getLogger(Retry.class);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);

  /** Time, so that tests need not wait. */
  public interface Clock {
    Clock SYSTEM = new Clock() {};

    default long nanos() {
      return System.nanoTime();
    }

    default void sleep(Duration pause) throws InterruptedException {
      Thread.sleep(pause.toMillis());
    }
  }

  private final Duration patience;
  private final Runnable counter;
  private final Clock clock;
  private int failures;
  private long failingSince;

  /**
   * @param patience how long failures may follow each other
   * @param counter called for each retry
   */
  public Retry(Duration patience, Runnable counter) {
    this(patience, counter, Clock.SYSTEM);
  }

  Retry(Duration patience, Runnable counter, Clock clock) {
    this.patience = patience;
    this.counter = counter;
    this.clock = clock;
  }

  public <T> T call(Supplier<T> action) throws InterruptedException {
    while (true) {
      try {
        T result = action.get();
        succeeded();
        return result;
      } catch (TransientFailure failure) {
        failed(failure);
      }
    }
  }

  public void run(Runnable action) throws InterruptedException {
    call(
        () -> {
          action.run();
          return true;
        });
  }

  /**
   * Waits until it is time for the next attempt.
   *
   * @throws PipelineStop once patience has run out
   */
  public void failed(TransientFailure failure) throws InterruptedException {
    if (Thread.interrupted()) {
      // A request that was cut short by a stop is no fault of the server's.
      throw new InterruptedException();
    }
    if (failures++ == 0) {
      failingSince = clock.nanos();
    }
    Duration spent = Duration.ofNanos(clock.nanos() - failingSince);
    Finding finding = failure.finding();
    if (spent.compareTo(patience) >= 0) {
      throw new PipelineStop(
          finding.rule(),
          finding.table(),
          finding.cause()
              + " Gave up after "
              + failures
              + " attempts in "
              + spent.toSeconds()
              + " s.",
          finding.fix());
    }
    Duration doubled = FIRST_PAUSE.multipliedBy(1L << Math.min(failures - 1, 16));
    Duration pause = doubled.compareTo(LONGEST_PAUSE) < 0 ? doubled : LONGEST_PAUSE;
    counter.run();
    LOG.warn("retry {} in {} s: {}", failures, pause.toMillis() / 1000.0, finding.cause());
    clock.sleep(pause);
  }

  /** Call this on real progress only, or a fault that recurs would be retried for ever. */
  public void succeeded() {
    failures = 0;
  }

  public int failures() {
    return failures;
  }
}
