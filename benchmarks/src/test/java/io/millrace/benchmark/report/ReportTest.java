package io.millrace.benchmark.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.benchmark.Entrant;
import io.millrace.benchmark.measure.Feed;
import io.millrace.benchmark.measure.Sample;
import io.millrace.benchmark.measure.Sample.Figure;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
  private final Results results =
      new Results(
          List.of(
              sample(Feed.LIVE, Entrant.MILLRACE, 100_000, 9),
              sample(Feed.LIVE, Entrant.CONNECT, 25_000, 30),
              sample(Feed.LIVE, Entrant.MILLRACE, 150_000, 1),
              sample(Feed.LIVE, Entrant.MILLRACE, 125_000, 2),
              sample(Feed.LIVE, Entrant.DRAIN, 250_000, 1),
              sample(Feed.REPLAYED, Entrant.MILLRACE, 900_000, 1)));

  @Test
  void ratiosAreOfMediansOnTheSameFeed() {
    assertThat(Report.of(results)).contains("| copy | live | 15.0 | 5.0 | 0.50 |\n\n");
  }

  @Test
  void aFigureHasItsSpread() {
    assertThat(Report.of(results))
        .contains("| live | Millrace | 1000 | 125k (100k–150k) | 2 (1–9) |");
  }

  @Test
  void thePlotLeavesOutWhatHasNoRival() {
    assertThat(Plot.of(results)).contains("copy, live").doesNotContain("replayed");
  }

  private static Sample sample(Feed feed, Entrant entrant, double rate, double cpu) {
    return new Sample(
        "copy",
        feed,
        entrant.title(),
        1000,
        Map.of(Figure.ROWS_PER_SECOND, rate, Figure.PIPELINE_CPU, cpu));
  }
}
