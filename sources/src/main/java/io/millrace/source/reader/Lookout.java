package io.millrace.source.reader;

import io.millrace.model.GtidSet;
import io.millrace.source.catalog.ShardCatalog.LiveTable;
import io.millrace.source.split.StorageId.Doubt;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Looks at a shard's live tables after events that may have changed them, and has each {@link Look}
 * compared once the stream is at its position.
 */
final class Lookout {
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

  private final Vantage vantage;
  private final SchemaFollower follower;
  private Optional<Look> look = Optional.empty();
  private long lastLook = System.nanoTime();
  private boolean due;
  private boolean hasCompared;
  private boolean otherSinceComparing;
  private @Nullable Doubt sinceLooking;

  Lookout(Vantage vantage, SchemaFollower follower) {
    this.vantage = vantage;
    this.follower = follower;
  }

  void onDdl() {
    due = true;
  }

  void onOther(long commitSeconds) {
    due = true;
    otherSinceComparing = true;
    sinceLooking = new Doubt(commitSeconds, commitSeconds).and(sinceLooking);
    follower.onOther(sinceLooking);
  }

  /** Whether a change to a table may still be unnoticed. */
  boolean isPending() {
    return due || look.isPresent();
  }

  /**
   * Whether a difference must come from an event without text that the stream has already passed,
   * and not from its backlog.
   */
  boolean changeLiesBehind() {
    return hasCompared && otherSinceComparing;
  }

  void lookIfDue() {
    if (look.isEmpty()
        && due
        && !vantage.isReplaced()
        && System.nanoTime() - lastLook > BETWEEN_LOOKS.toNanos()) {
      look(vantage.witness().tables());
    }
  }

  void look(Map<String, LiveTable> justSeen) {
    look = vantage.isReplaced() ? Optional.empty() : Look.take(vantage.witness(), justSeen);
    due = look.isEmpty();
    sinceLooking = due ? sinceLooking : null;
    lastLook = System.nanoTime();
  }

  /** Returns the look that was compared, if the position has reached one. */
  Optional<Look> compareAt(GtidSet position) {
    if (look.isEmpty() || !position.contains(look.get().position())) {
      return Optional.empty();
    }
    Look reached = look.get();
    follower.compare(
        reached.tables(), reached.storageIds(), () -> Failovers.lastReparent(vantage.witness()));
    if (sinceLooking != null) {
      follower.onOther(sinceLooking); // Those events may have come after the look.
    }
    look = Optional.empty();
    otherSinceComparing &= due;
    hasCompared = true;
    return Optional.of(reached);
  }
}
