package io.millrace.sink.writer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BacklogTest {
  private static final long NOW = 1_700_000_000_000L;

  private final Backlog backlog = new Backlog(Duration.ofMillis(500));

  @Test
  void freshRowsNeverWait() {
    backlog.onRows(NOW - 2000, NOW);
    assertThat(backlog.skipsFlush(NOW)).isFalse();
  }

  @Test
  void lateRowsWaitOnlyWhileMoreKeepComing() {
    backlog.onRows(NOW - 60_000, NOW);
    assertThat(backlog.skipsFlush(NOW + 10)).isTrue();
    assertThat(backlog.skipsFlush(NOW + 510)).isFalse();
  }

  @Test
  void anEndlessBacklogIsStillFlushed() {
    assertThat(
            LongStream.rangeClosed(1, 22)
                .filter(
                    tick -> {
                      backlog.onRows(0, NOW + tick * 500);
                      return !backlog.skipsFlush(NOW + tick * 500);
                    }))
        .containsExactly(11L, 22L);
  }
}
