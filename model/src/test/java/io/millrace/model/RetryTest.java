package io.millrace.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RetryTest {
  private final TransientFailure down = new TransientFailure("down", "It is down.", "start it.");

  private final FakeClock clock = new FakeClock();
  private final AtomicInteger retries = new AtomicInteger();
  private final Retry retry = new Retry(Duration.ofSeconds(40), retries::incrementAndGet, clock);

  private static final class FakeClock implements Retry.Clock {
    final List<Long> pauses = new ArrayList<>();

    // System.nanoTime may wrap around.
    long now = Long.MAX_VALUE - 1_000_000_000;

    @Override
    public long nanos() {
      return now;
    }

    @Override
    public void sleep(Duration pause) {
      pauses.add(pause.toMillis());
      now += pause.toNanos();
    }
  }

  @Test
  void backsOffUpToALimitAndThenGivesUp() {
    PipelineStop stop =
        catchThrowableOfType(
            PipelineStop.class,
            () ->
                retry.run(
                    () -> {
                      throw down;
                    }));

    assertThat(clock.pauses)
        .containsExactly(250L, 500L, 1000L, 2000L, 4000L, 8000L, 15_000L, 15_000L);
    assertThat(retries).hasValue(8);
    assertThat(stop.findings())
        .containsExactly(
            Finding.error(
                "down", "", "It is down. Gave up after 9 attempts in 45 s.", "start it."));
  }

  @Test
  void successRestoresPatienceAndTheFirstPause() throws InterruptedException {
    String result =
        retry.call(
            () -> {
              if (retries.get() < 2) {
                throw down;
              }
              return "up";
            });
    clock.now += Duration.ofHours(1).toNanos();
    retry.failed(down);

    assertThat(result).isEqualTo("up");
    assertThat(clock.pauses).containsExactly(250L, 500L, 250L);
  }

  @Test
  void thePauseDoesNotOverflowInALongOutage() throws InterruptedException {
    Retry patient = new Retry(Duration.ofDays(1), () -> {}, clock);
    for (int failure = 0; failure < 70; failure++) {
      patient.failed(down);
    }
    assertThat(clock.pauses.subList(6, 70)).containsOnly(15_000L);
  }

  @Test
  void doesNotRetryAStop() {
    PipelineStop stop = new PipelineStop("rule", "", "Cause.", "fix.");
    assertThatThrownBy(
            () ->
                retry.run(
                    () -> {
                      throw stop;
                    }))
        .isSameAs(stop);
    assertThat(clock.pauses).isEmpty();
  }
}
