package io.millrace.source.reader;

import io.millrace.model.GtidSet;
import io.millrace.source.TabletType;
import java.time.Duration;
import java.util.List;

/**
 * Judges a binlog stream that brings only heartbeats. Those are vtgate's own, so only the primary
 * can say whether silence is healthy.
 */
final class Silence {
  /** How often a stream that is behind and silent is asked whether its binlog is still there. */
  private static final int HEARTBEATS_PER_LOOK = 3;

  /**
   * When a stream loses its tablet and no other is ready at once, vtgate waits 30 s before it looks
   * again.
   */
  private static final Duration SUDDEN = Duration.ofSeconds(3);

  private final BinlogWorker worker;
  private final Vantage vantage;
  private boolean hasServed;
  private int heartbeats;
  private long idleAsOf;
  private long lastNews;

  Silence(BinlogWorker worker, Vantage vantage) {
    this.worker = worker;
    this.vantage = vantage;
  }

  void begin() {
    lastNews = System.nanoTime();
  }

  /** The stream has brought something, or its primary has nothing more. */
  void broken() {
    hasServed = true;
    lastNews = System.nanoTime();
  }

  /** Time spent waiting for the sink is no stall. */
  void excuse(long nanos) {
    lastNews += nanos;
  }

  /** When the primary last had nothing unread, in milliseconds since 1970; or 0. */
  long idleAsOf() {
    return idleAsOf;
  }

  /**
   * Fails if the stream is stuck. Returns whether it served and has suddenly stopped, so that a new
   * one may do better. That one gets all the time that a long search or transaction needs.
   */
  boolean onHeartbeat(GtidSet position, TabletType type) {
    boolean sudden =
        !vantage.isReplaced()
            && !isCurrent(position, type)
            && hasServed
            && System.nanoTime() - lastNews > SUDDEN.toNanos();
    worker.failIfStalled(lastNews, "The binlog stream");
    return sudden;
  }

  private boolean isCurrent(GtidSet position, TabletType type) {
    long asked = System.currentTimeMillis();
    // Before the primary is asked, since a later snapshot may lie beyond its answer.
    List<GtidSet> awaited = worker.awaited();
    GtidSet primary = worker.access.vtgate().primaryPosition(vantage.shard());
    Failovers.requireKnown(vantage.shard(), position, primary);
    if (!position.contains(primary)) {
      if (++heartbeats % HEARTBEATS_PER_LOOK == 0) {
        worker.requireBinlog(position, type);
      }
      return false;
    }
    awaited.forEach(mark -> Failovers.requireReached(vantage.shard(), mark, position));
    idleAsOf = asked;
    broken();
    worker.retry.succeeded();
    return true;
  }
}
