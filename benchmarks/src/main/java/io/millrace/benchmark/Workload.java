package io.millrace.benchmark;

import static io.millrace.benchmark.Entrant.CONNECT;
import static io.millrace.benchmark.Entrant.DRAIN;
import static io.millrace.benchmark.Entrant.MILLRACE;
import static io.millrace.benchmark.measure.Feed.LIVE;
import static io.millrace.benchmark.measure.Feed.NONE;
import static io.millrace.benchmark.measure.Feed.REPLAYED;
import static io.millrace.benchmark.measure.Feed.STEADY;

import io.millrace.benchmark.data.Rowset;
import io.millrace.benchmark.data.Rowset.Changes;
import io.millrace.benchmark.measure.Feed;
import java.util.List;
import java.util.stream.Stream;

/**
 * Rows, and the runs that take turns on them.
 *
 * @param repeated false for a trial of endurance, which runs once
 */
record Workload(String name, Rowset rowset, boolean repeated, List<Turn> turns) {
  /**
   * @param passes how often the rows are played, so that a fast contender runs for some seconds too
   */
  record Turn(Entrant entrant, Feed feed, int passes) {}

  static final List<Workload> ALL =
      List.of(
          new Workload(
              "chains",
              new Rowset(Changes.INSERTS, 1, 1, 12, 150_000),
              true,
              List.of(
                  new Turn(MILLRACE, REPLAYED, 15),
                  new Turn(Entrant.MILLRACE_UNWRAP, REPLAYED, 15),
                  new Turn(Entrant.MILLRACE_FLATTEN, REPLAYED, 15),
                  new Turn(Entrant.CONNECT_FLATTEN, REPLAYED, 1))),
          new Workload(
              "memory",
              new Rowset(Changes.COPY, 1, 1, 12, 200_000),
              false,
              List.of(
                  new Turn(Entrant.MILLRACE_NEW_JVM, REPLAYED, 8),
                  new Turn(Entrant.MILLRACE_NEW_JVM, REPLAYED, 80))),
          new Workload(
              "two-shards",
              new Rowset(Changes.INSERTS, 2, 2, 12, 200_000),
              true,
              List.of(
                  new Turn(MILLRACE, REPLAYED, 10),
                  new Turn(Entrant.MILLRACE_TWO_SLOTS, REPLAYED, 10))),
          new Workload(
              "clickhouse",
              new Rowset(Changes.INSERTS, 1, 1, 12, 100_000),
              true,
              Stream.of(
                      Entrant.ROW_BINARY,
                      Entrant.ROW_BINARY_SERIAL,
                      Entrant.ROW_BINARY_LZ4,
                      Entrant.NATIVE)
                  .map(entrant -> new Turn(entrant, NONE, 12))
                  .toList()),
          sideBySide("updates", new Rowset(Changes.UPDATES, 1, 1, 12, 200_000), 7),
          sideBySide("inserts", new Rowset(Changes.INSERTS, 1, 1, 12, 600_000), 5),
          sideBySide("copy", new Rowset(Changes.COPY, 1, 1, 12, 600_000), 4),
          new Workload(
              "latency",
              new Rowset(Changes.INSERTS, 1, 1, 12, 14_000),
              true,
              Stream.of(MILLRACE, Entrant.MILLRACE_RARE_CHECKPOINTS, CONNECT)
                  .map(entrant -> new Turn(entrant, STEADY, 1))
                  .toList()),
          sideBySide("single-row", new Rowset(Changes.SINGLE_INSERTS, 1, 1, 12, 50_000), 8),
          sideBySide("100-columns", new Rowset(Changes.INSERTS, 1, 1, 100, 60_000), 6),
          new Workload(
              "busy-tables",
              new Rowset(Changes.INSERTS, 1, 200, 12, 90_000),
              false,
              List.of(new Turn(MILLRACE, STEADY, 1))),
          sideBySide("200-tables", new Rowset(Changes.INSERTS, 1, 200, 12, 200_000), 4));

  /** Its results are thrown away. */
  static final Workload WARM_UP =
      new Workload(
          "warm-up",
          new Rowset(Changes.INSERTS, 1, 1, 12, 300_000),
          false,
          List.of(
              new Turn(MILLRACE, REPLAYED, 10),
              new Turn(CONNECT, REPLAYED, 2),
              new Turn(DRAIN, REPLAYED, 10),
              new Turn(MILLRACE, LIVE, 1),
              new Turn(MILLRACE, REPLAYED, 10),
              new Turn(Entrant.MILLRACE_UNWRAP, REPLAYED, 10),
              new Turn(MILLRACE, LIVE, 1),
              new Turn(MILLRACE, REPLAYED, 10)));

  private static Workload sideBySide(String name, Rowset rowset, int passes) {
    return new Workload(
        name,
        rowset,
        true,
        List.of(
            new Turn(MILLRACE, REPLAYED, passes),
            new Turn(CONNECT, REPLAYED, 1),
            new Turn(DRAIN, REPLAYED, passes),
            new Turn(MILLRACE, LIVE, 1),
            new Turn(CONNECT, LIVE, 1),
            new Turn(DRAIN, LIVE, 1)));
  }
}
