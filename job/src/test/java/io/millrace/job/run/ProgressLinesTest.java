package io.millrace.job.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.model.Generation;
import io.millrace.model.GtidSet;
import io.millrace.model.Progress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ProgressLinesTest {
  private static final long START = 1_700_000_000_000L;
  private static final Set<String> SETTLED = Set.of();
  private static final Set<String> COPYING = Set.of("orders");

  private final ProgressLines lines = new ProgressLines();

  @Test
  void showsACopyEveryTwoSecondsAndItsEndOnce() {
    assertThat(lines.next(progress(1, 500, 0, START), COPYING, START))
        .containsExactly("copying orders: 500 rows, about 25%");
    assertThat(lines.next(progress(1, 900, 0, START), COPYING, START + 1999)).isEmpty();
    assertThat(lines.next(progress(1, 2500, 0, START), COPYING, START + 2000))
        .containsExactly("copying orders: 2,500 rows");
    assertThat(lines.next(progress(1, 2600, 0, START), SETTLED, START + 2001))
        .containsExactly("copied orders: 2,600 rows (1 of 1 table)");
    assertThat(lines.next(progress(1, 2600, 0, START), SETTLED, START + 2002)).isEmpty();
    assertThat(lines.next(progress(2, 1, 0, START), SETTLED, START + 2003))
        .containsExactly("copied orders: 1 row (1 of 1 table)");
  }

  @Test
  void showsTheRateAndTheLag() {
    assertThat(streaming(0, 0)).hasSize(1);
    assertThat(streaming(4999, 9000)).isEmpty();
    assertThat(streaming(5000, 10_000)).containsExactly("streaming: 2,000 rows/s, lag 1.5 s");
  }

  @Test
  void anIdleJobSpeaksOnceAMinute() {
    assertThat(streaming(0, 0)).hasSize(1);
    assertThat(streaming(5000, 0)).containsExactly("streaming: 0 rows/s, lag 1.5 s");
    assertThat(streaming(64_999, 0)).isEmpty();
    assertThat(streaming(65_000, 0)).hasSize(1);
  }

  @Test
  void aRestartedCounterGivesNoNegativeRate() {
    assertThat(streaming(0, 9000)).hasSize(1);
    assertThat(streaming(5000, 100)).isEmpty();
    assertThat(streaming(10_000, 600)).containsExactly("streaming: 100 rows/s, lag 1.5 s");
  }

  @Test
  void doesNotGuessTheLag() {
    assertThat(streaming(0, 0)).hasSize(1);
    assertThat(lines.next(progress(1, 0, 0, 0), SETTLED, START + 5000))
        .containsExactly("streaming: 0 rows/s, lag unknown");
  }

  private List<String> streaming(long millis, long changes) {
    return lines.next(progress(1, 0, changes, START + millis - 1500), SETTLED, START + millis);
  }

  private static Progress progress(int generation, long copied, long changes, long currentAsOf) {
    Progress.Table table =
        new Progress.Table(
            new Generation(generation, "claim"),
            List.of("0"),
            null,
            true,
            Progress.Status.ACTIVE,
            2000);
    Progress.Shard shard =
        new Progress.Shard(
            GtidSet.parse(""),
            currentAsOf,
            changes,
            0,
            0,
            false,
            Map.of(
                "orders",
                new Progress.TableOnShard(generation, Progress.Phase.COPYING, copied, null, null)));
    return new Progress(
        "run", List.of("0"), List.of(), Map.of("orders", table), Map.of("0", shard), List.of());
  }
}
