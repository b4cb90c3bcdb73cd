package io.millrace.benchmark.measure;

import java.util.Map;

/** One run, as a line of the results file. */
public record Sample(
    String workload, Feed feed, String contender, long rows, Map<Figure, Double> figures) {
  /** What a run can measure. CPU is in seconds per million rows. */
  public enum Figure {
    ROWS_PER_SECOND("Rows/s"),
    PIPELINE_CPU("Pipeline CPU"),
    CLICKHOUSE_CPU("ClickHouse CPU"),
    SOURCE_CPU("Source CPU"),
    PEAK_MIB("Peak MiB"),
    BYTES_PER_ROW("Bytes/row"),
    P50_MILLIS("p50 ms"),
    P99_MILLIS("p99 ms"),
    MOST_PARTS("Most parts");

    private final String title;

    Figure(String title) {
      this.title = title;
    }

    public String title() {
      return title;
    }
  }
}
