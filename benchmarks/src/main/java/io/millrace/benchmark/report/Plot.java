package io.millrace.benchmark.report;

import io.millrace.benchmark.Entrant;
import io.millrace.benchmark.measure.Sample.Figure;
import io.millrace.benchmark.report.Results.Series;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Millrace beside the Connect stack, as an SVG of bars: the medians, with their spread as a line.
 */
public final class Plot {
  private static final int LABELS = 170;
  private static final int PANEL = 370;
  private static final int LONGEST_BAR = 310;
  private static final int TOP = 62;
  private static final int ROW = 36;
  private static final String OWN = "#1f6fb2";
  private static final String RIVAL = "#e69f00";

  private final Results results;
  private final List<Series> contests;
  private final StringBuilder svg = new StringBuilder();

  private Plot(Results results) {
    this.results = results;
    contests =
        results.contests().stream().sorted(Comparator.comparing(Series::feed).reversed()).toList();
  }

  public static String of(Results results) {
    return new Plot(results).draw();
  }

  private String draw() {
    int width = LABELS + 2 * PANEL;
    int height = TOP + ROW * contests.size();
    svg.append(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%s' height='%s' font-family='sans-serif' font-size='12'>\n"
            .formatted(width, height));
    box(0, 0, width, height, "white");
    box(LABELS, 9, 12, 12, OWN);
    text(LABELS + 18, 19, "Millrace");
    box(LABELS + 90, 9, 12, 12, RIVAL);
    text(LABELS + 108, 19, "Debezium, Kafka and Connect");
    for (int row = 0; row < contests.size(); row++) {
      text(
          8,
          TOP + row * ROW + 17,
          contests.get(row).workload() + ", " + Report.name(contests.get(row).feed()));
    }
    panel(LABELS, Figure.PIPELINE_CPU, "Pipeline CPU seconds per million rows (less is better)");
    panel(LABELS + PANEL, Figure.ROWS_PER_SECOND, "Rows per second (more is better)");
    return svg.append("</svg>\n").toString();
  }

  private void panel(int left, Figure figure, String title) {
    text(left, TOP - 12, title);
    List<Spread> own =
        contests.stream().map(series -> results.spread(series, figure).orElseThrow()).toList();
    List<Spread> rival =
        contests.stream()
            .map(series -> results.beside(series, Entrant.CONNECT, figure).orElseThrow())
            .toList();
    double scale =
        LONGEST_BAR
            / Stream.concat(own.stream(), rival.stream()).mapToDouble(Spread::most).max().orElse(1);
    for (int row = 0; row < contests.size(); row++) {
      bar(left, TOP + row * ROW, own.get(row), scale, OWN);
      bar(left, TOP + row * ROW + 14, rival.get(row), scale, RIVAL);
    }
  }

  private void bar(int left, int top, Spread spread, double scale, String colour) {
    int least = (int) Math.round(spread.least() * scale);
    int most = (int) Math.round(spread.most() * scale);
    box(left, top, (int) Math.max(1, Math.round(spread.median() * scale)), 13, colour);
    box(left + least, top + 6, most - least, 1, "black");
    text(left + most + 5, top + 11, Spread.brief(spread.median()));
  }

  private void box(int left, int top, int width, int height, String colour) {
    svg.append(
        "<rect x='%s' y='%s' width='%s' height='%s' fill='%s'/>\n"
            .formatted(left, top, width, height, colour));
  }

  private void text(int left, int baseline, String text) {
    svg.append("<text x='%s' y='%s'>%s</text>\n".formatted(left, baseline, text));
  }
}
