package io.millrace.benchmark.measure;

import io.millrace.benchmark.contender.Contender;
import io.millrace.benchmark.data.Backlog;
import io.millrace.benchmark.data.Rowset;
import io.millrace.benchmark.data.Source;
import io.millrace.benchmark.data.Targets;
import io.millrace.benchmark.measure.Sample.Figure;
import io.millrace.testbed.Vitess;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Commits 2,000 rows a second to the tables in turn, and measures when they become visible. */
public record Steady(Machine machine, Vitess vitess, Rowset rowset) {
  private static final int ROWS_PER_COMMIT = 20;
  private static final long NANOS_PER_COMMIT = 10_000_000;

  /** Fails unless ClickHouse then equals MySQL. */
  public Map<Figure, Double> measure(Contender contender, Targets targets) throws Exception {
    Source source = new Source(vitess, rowset.scaled(0));
    Backlog empty = source.write();
    int commits = rowset.rows() / ROWS_PER_COMMIT;
    Map<Figure, Double> figures;
    try (Contender.Run run =
            contender.start(new Contender.Task(empty, vitess.grpc(), targets, rowset.rows()));
        Connection connection = vitess.connect(empty.keyspace() + ":0");
        Statement mysql = connection.createStatement()) {
      // The first row shows that the pipeline is up.
      mysql.execute(source.insertValues(rowset.tableNames().get(0), rowset.rows(), 1));
      Patience.until(run, 100, () -> targets.count().rows() == 1);
      Meter meter = new Meter(machine, run.processes());
      FutureTask<long[]> sent = new FutureTask<>(() -> commit(source, mysql, commits));
      new Thread(sent, "writer").start();
      List<Long> seen = new ArrayList<>();
      int[] mostParts = {0};
      boolean single = rowset.tables() == 1;
      Patience.until(
          run,
          single ? 20 : 500,
          () -> {
            long visible = (targets.count().rows() - 1) / ROWS_PER_COMMIT;
            seen.addAll(
                Collections.nCopies(Math.max(0, (int) visible - seen.size()), System.nanoTime()));
            mostParts[0] = single ? 0 : Math.max(mostParts[0], targets.mostParts());
            if (sent.isDone()) {
              sent.get(); // This throws if the writer has failed.
            }
            return seen.size() >= commits;
          });
      figures = meter.read(rowset.rows());
      long[] at = sent.get();
      double[] millis =
          IntStream.range(0, commits)
              .mapToDouble(i -> (seen.get(i) - at[i]) / 1e6)
              .sorted()
              .toArray();
      figures.put(
          Figure.ROWS_PER_SECOND,
          1e9 * (commits - 1) * ROWS_PER_COMMIT / (at[commits - 1] - at[0]));
      figures.put(Figure.P50_MILLIS, millis[commits / 2]);
      figures.put(Figure.P99_MILLIS, millis[commits * 99 / 100]);
      if (!single) {
        figures.put(Figure.MOST_PARTS, (double) mostParts[0]);
      }
    }
    targets.requireEqual((long) commits * ROWS_PER_COMMIT + 1, source.checksum());
    return figures;
  }

  /** Returns when each commit was sent, which is a little before it was made. */
  private long[] commit(Source source, Statement mysql, int commits) throws Exception {
    List<String> tables = rowset.tableNames();
    long[] sent = new long[commits];
    long began = System.nanoTime();
    for (int index = 0; index < commits; index++) {
      String insert =
          source.insertValues(
              tables.get(index % tables.size()), index * ROWS_PER_COMMIT, ROWS_PER_COMMIT);
      TimeUnit.NANOSECONDS.sleep(began + index * NANOS_PER_COMMIT - System.nanoTime());
      sent[index] = System.nanoTime();
      mysql.execute(insert);
    }
    return sent;
  }
}
