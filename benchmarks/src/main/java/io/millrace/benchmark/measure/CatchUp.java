package io.millrace.benchmark.measure;

import io.millrace.benchmark.contender.Contender;
import io.millrace.benchmark.data.Backlog;
import io.millrace.benchmark.data.Targets;
import io.millrace.benchmark.measure.Sample.Figure;
import io.millrace.benchmark.replay.ReplayServer;
import io.millrace.testbed.Vitess;
import java.util.Map;

/**
 * Measures a backlog: from when the stream is open and the targets exist, to the last visible row.
 */
public record CatchUp(Machine machine, Vitess vitess, ReplayServer replay, Backlog backlog) {
  /** Fails unless ClickHouse then equals MySQL. */
  public Map<Figure, Double> measure(Contender contender, Feed feed, int passes, Targets targets)
      throws Exception {
    long rows = (long) backlog.rowset().rows() * passes;
    ReplayServer.Showing showing = replay.nextShowing(passes);
    long opened = machine.streamsOpened();
    String endpoint = feed == Feed.REPLAYED ? replay.endpoint() : vitess.grpc();
    Map<Figure, Double> figures;
    try (Contender.Run run =
        contender.start(new Contender.Task(backlog, endpoint, targets, rows))) {
      boolean writes = run.rowsDropped().isEmpty();
      Patience.until(
          run,
          20,
          () ->
              feed == Feed.LIVE
                  ? machine.streamsOpened() > opened
                  : feed == Feed.NONE || showing.isReady());
      Patience.until(
          run, 20, () -> !writes || targets.count().tables() == backlog.rowset().tables());
      Meter meter = new Meter(machine, run.processes());
      long bytes = insertedBytes(targets);
      showing.start();
      run.go();
      Patience.until(
          run,
          writes ? 100 : 10,
          () -> run.rowsDropped().orElseGet(() -> targets.count().rows()) >= rows);
      figures = meter.read(rows);
      if (!writes) {
        return figures;
      }
      figures.put(Figure.MOST_PARTS, (double) targets.mostParts());
      figures.put(Figure.BYTES_PER_ROW, (insertedBytes(targets) - bytes) / (double) rows);
    }
    targets.requireEqual(rows, backlog.checksum());
    return figures;
  }

  /** Uncompressed, as ClickHouse holds them in memory. */
  private static long insertedBytes(Targets targets) {
    return Long.parseLong(
        targets
            .server()
            .query(
                "SELECT sum(value) FROM system.events WHERE event = 'MergeTreeDataWriterUncompressedBytes'"));
  }
}
