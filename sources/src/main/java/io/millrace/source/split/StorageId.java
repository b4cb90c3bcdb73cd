package io.millrace.source.split;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Tells a table's storage from its successor after a TRUNCATE or an EXCHANGE that came without
 * text. Visible DDL and a failover change it too, so a new one matters only after such an event.
 *
 * @param doubt null if no event without text has passed since it was read
 */
public record StorageId(String value, @Nullable Doubt doubt) implements Serializable {
  /** The commit times, in seconds, of the first and the last event without text. */
  public record Doubt(long first, long last) implements Serializable {
    private static final long WINDOW_SECONDS = 5;

    /**
     * Vitess alters its own tables as it promotes a primary or ends a shard, which is just when ids
     * cannot be compared. Events at such a moment are taken to be its own.
     */
    public boolean isAround(long seconds) {
      return first >= seconds - WINDOW_SECONDS && last <= seconds + WINDOW_SECONDS;
    }

    public Doubt and(@Nullable Doubt other) {
      return other == null
          ? this
          : new Doubt(Math.min(first, other.first), Math.max(last, other.last));
    }
  }

  public boolean isFromServerOf(StorageId other) {
    return value.split(" ", -1)[0].equals(other.value.split(" ", -1)[0]);
  }
}
