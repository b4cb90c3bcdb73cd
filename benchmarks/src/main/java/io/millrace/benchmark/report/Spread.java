package io.millrace.benchmark.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** The median of some runs, and their extremes. */
record Spread(double median, double least, double most) {
  static Optional<Spread> of(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    int count = sorted.length;
    return count == 0
        ? Optional.empty()
        : Optional.of(
            new Spread(
                (sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sorted[0], sorted[count - 1]));
  }

  /** Three significant digits, with "k" for thousands and "M" for millions. */
  static String brief(double value) {
    return value >= 999_500
        ? brief(value / 1e6) + "M"
        : value >= 10_000
            ? brief(value / 1000) + "k"
            : new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString();
  }

  @Override
  public String toString() {
    return brief(least).equals(brief(most))
        ? brief(median)
        : brief(median) + " (" + brief(least) + "–" + brief(most) + ")";
  }
}
