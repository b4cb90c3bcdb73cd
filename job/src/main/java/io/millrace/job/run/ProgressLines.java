package io.millrace.job.run;

import static io.millrace.job.console.Console.count;

import io.millrace.model.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** Turns a job's reports into lines: each table's copy, then the rate and the lag. No I/O. */
final class ProgressLines {
  private static final Duration COPY_EVERY = Duration.ofSeconds(2);
  private static final Duration RATE_EVERY = Duration.ofSeconds(5);
  private static final Duration IDLE_EVERY = Duration.ofMinutes(1);

  private final Map<String, Integer> announced = new HashMap<>();
  private long lastLineAt;
  private long rateSince;
  private long changesThen;
  private boolean wasIdle;

  /**
   * @param at when the report was made, in milliseconds since 1970
   */
  List<String> next(Progress progress, Set<String> pending, long at) {
    List<String> lines = new ArrayList<>();
    boolean due = at - lastLineAt >= COPY_EVERY.toMillis();
    new TreeMap<>(progress.tables())
        .forEach(
            (table, plan) -> {
              long rows = progress.copiedRows(table);
              Integer generation = plan.generation().number();
              if (pending.contains(table)) {
                if (due && rows > 0) {
                  lines.add("copying " + table + ": " + count(rows, "row") + share(rows, plan));
                }
              } else if (plan.status() == Progress.Status.ACTIVE
                  && !generation.equals(announced.put(table, generation))
                  && plan.copy()) {
                lines.add(
                    "copied %s: %s (%s of %s)"
                        .formatted(
                            table,
                            count(rows, "row"),
                            announced.size(),
                            count(progress.tables().size(), "table")));
              }
            });
    long changes = sum(progress, Progress.Shard::changes);
    if (rateSince == 0 || changes < changesThen) {
      rateSince = at;
      changesThen = changes;
    }
    boolean idle = changes == changesThen && lagMillis(progress, at) < RATE_EVERY.toMillis();
    if (lines.isEmpty()
        && !progress.shards().isEmpty()
        && at - Math.max(lastLineAt, rateSince)
            >= (idle && wasIdle ? IDLE_EVERY : RATE_EVERY).toMillis()) {
      lines.add(rateLine(progress, (changes - changesThen) * 1000.0 / (at - rateSince), at));
      wasIdle = idle;
      rateSince = at;
      changesThen = changes;
    }
    if (!lines.isEmpty()) {
      lastLineAt = at;
    }
    return lines;
  }

  private static String rateLine(Progress progress, double rate, long at) {
    long retries = sum(progress, Progress.Shard::retries);
    long lag = lagMillis(progress, at);
    return String.format(Locale.ROOT, "streaming: %,.0f rows/s, lag ", rate)
        + (lag == Long.MAX_VALUE ? "unknown" : String.format(Locale.ROOT, "%.1f s", lag / 1000.0))
        + (retries == 0 ? "" : ", retries " + retries);
  }

  /** Of the slowest shard. */
  private static long lagMillis(Progress progress, long at) {
    long oldest =
        progress.shards().values().stream().mapToLong(Progress.Shard::currentAsOf).min().orElse(0);
    return oldest == 0 || progress.shards().size() < progress.shardNames().size()
        ? Long.MAX_VALUE
        : Math.max(0, at - oldest);
  }

  private static String share(long rows, Progress.Table plan) {
    return rows < plan.estimatedRows() ? ", about " + rows * 100 / plan.estimatedRows() + "%" : "";
  }

  private static long sum(Progress progress, ToLongFunction<Progress.Shard> figure) {
    return progress.shards().values().stream().mapToLong(figure).sum();
  }
}
