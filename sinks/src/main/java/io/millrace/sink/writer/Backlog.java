package io.millrace.sink.writer;

import java.time.Duration;

/**
 * Says when a flush by time can be skipped: rows that are late anyway, and keep coming, lose little
 * by waiting for more, and each insert costs ClickHouse as much as thousands of rows do. Times are
 * in milliseconds since 1970.
 */
final class Backlog {
  /** Rows wait at most this many intervals more, and only if they are as late already. */
  private static final int MAX_SKIPS = 10;

  private final long interval;
  private long lastArrival;
  private boolean late;
  private int skips;

  Backlog(Duration flushInterval) {
    interval = flushInterval.toMillis();
  }

  void onRows(long committed, long now) {
    lastArrival = now;
    // A commit's time is cut to whole seconds.
    late = now - committed - 1000 > MAX_SKIPS * interval;
  }

  boolean skipsFlush(long now) {
    boolean skipping = late && now - lastArrival <= interval / 4 && skips < MAX_SKIPS;
    skips = skipping ? skips + 1 : 0;
    return skipping;
  }
}
