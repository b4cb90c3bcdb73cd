package io.millrace.benchmark.report;

import io.millrace.benchmark.Entrant;
import io.millrace.benchmark.measure.Feed;
import io.millrace.benchmark.measure.Sample;
import io.millrace.benchmark.measure.Sample.Figure;
import io.millrace.model.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Samples, grouped by what was run. */
public record Results(List<Sample> samples) {
  /** Runs that differ only in when they were made. */
  record Series(String workload, Feed feed, String contender, long rows) {
    static Series of(Sample sample) {
      return new Series(sample.workload(), sample.feed(), sample.contender(), sample.rows());
    }
  }

  public static Results read(Path file) throws IOException {
    List<Sample> samples = new ArrayList<>();
    for (String line : Files.readAllLines(file)) {
      samples.add(Json.read(line, Sample.class));
    }
    return new Results(samples);
  }

  List<Series> series() {
    return samples.stream().map(Series::of).distinct().toList();
  }

  Optional<Spread> spread(Series series, Figure figure) {
    return Spread.of(
        samples.stream()
            .filter(sample -> Series.of(sample).equals(series))
            .map(sample -> sample.figures().get(figure))
            .filter(Objects::nonNull)
            .mapToDouble(Double::doubleValue));
  }

  /** Of another contender on the same workload and feed. */
  Optional<Spread> beside(Series series, Entrant other, Figure figure) {
    return series().stream()
        .filter(
            rival ->
                rival.workload.equals(series.workload)
                    && rival.feed == series.feed
                    && rival.contender.equals(other.title()))
        .findFirst()
        .flatMap(rival -> spread(rival, figure));
  }

  /** Millrace's runs on a backlog that the Connect stack has read too. */
  List<Series> contests() {
    return series().stream()
        .filter(
            series ->
                series.contender.equals(Entrant.MILLRACE.title())
                    && series.feed != Feed.STEADY
                    && beside(series, Entrant.CONNECT, Figure.PIPELINE_CPU).isPresent())
        .toList();
  }
}
