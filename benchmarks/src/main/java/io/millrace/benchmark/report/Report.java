package io.millrace.benchmark.report;

import static java.util.stream.Collectors.joining;

import io.millrace.benchmark.Entrant;
import io.millrace.benchmark.measure.Feed;
import io.millrace.benchmark.measure.Sample;
import io.millrace.benchmark.measure.Sample.Figure;
import io.millrace.benchmark.report.Results.Series;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The results as Markdown: the ratios of medians, then a table per workload. */
public final class Report {
  private Report() {}

  public static String of(Results results) {
    StringBuilder text =
        new StringBuilder(
            "# Benchmark results\n\nMedians, with the least and the most in brackets. CPU is in seconds per million rows.\n\n");
    text.append(ratios(results));
    for (String workload : results.series().stream().map(Series::workload).distinct().toList()) {
      text.append("\n## ").append(workload).append("\n\n");
      text.append(
          figures(
              results,
              results.series().stream()
                  .filter(series -> series.workload().equals(workload))
                  .toList()));
    }
    return text.toString();
  }

  /** For the terminal, while the benchmark runs. */
  public static String line(Sample sample) {
    return new TreeMap<>(sample.figures())
        .entrySet().stream()
            .map(figure -> figure.getKey().title() + " " + Spread.brief(figure.getValue()))
            .collect(
                joining(
                    ", ",
                    sample.workload()
                        + ", "
                        + name(sample.feed())
                        + ", "
                        + sample.contender()
                        + ": ",
                    ""));
  }

  static String name(Feed feed) {
    return feed.name().toLowerCase(Locale.ROOT);
  }

  private static String ratios(Results results) {
    return table(
        Stream.of(
            "Workload",
            "Feed",
            "Connect's CPU ÷ Millrace's",
            "Millrace's rows/s ÷ Connect's",
            "÷ the draining client's"),
        results.contests().stream()
            .map(
                own ->
                    Stream.of(
                        own.workload(),
                        name(own.feed()),
                        ratio(
                            results.beside(own, Entrant.CONNECT, Figure.PIPELINE_CPU),
                            results.spread(own, Figure.PIPELINE_CPU)),
                        ratio(
                            results.spread(own, Figure.ROWS_PER_SECOND),
                            results.beside(own, Entrant.CONNECT, Figure.ROWS_PER_SECOND)),
                        ratio(
                            results.spread(own, Figure.ROWS_PER_SECOND),
                            results.beside(own, Entrant.DRAIN, Figure.ROWS_PER_SECOND)))));
  }

  private static String ratio(Optional<Spread> above, Optional<Spread> below) {
    return above
        .flatMap(top -> below.map(bottom -> top.median() / bottom.median()))
        .map(ratio -> String.format(Locale.ROOT, ratio < 2 ? "%.2f" : "%.1f", ratio))
        .orElse("");
  }

  private static String figures(Results results, List<Series> rows) {
    List<Figure> shown =
        Stream.of(Figure.values())
            .filter(
                figure ->
                    rows.stream().anyMatch(series -> results.spread(series, figure).isPresent()))
            .toList();
    return table(
        Stream.concat(Stream.of("Feed", "Contender", "Rows"), shown.stream().map(Figure::title)),
        rows.stream()
            .map(
                series ->
                    Stream.concat(
                        Stream.of(
                            name(series.feed()),
                            series.contender(),
                            Spread.brief((double) series.rows())),
                        shown.stream()
                            .map(
                                figure ->
                                    results
                                        .spread(series, figure)
                                        .map(Spread::toString)
                                        .orElse("")))));
  }

  private static String table(Stream<String> titles, Stream<Stream<String>> rows) {
    List<String> head = titles.toList();
    return row(head.stream())
        + "|---".repeat(head.size())
        + "|\n"
        + rows.map(Report::row).collect(joining());
  }

  private static String row(Stream<String> cells) {
    return cells.collect(joining(" | ", "| ", " |\n"));
  }
}
