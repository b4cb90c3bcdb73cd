package io.millrace.source.split;

import io.millrace.model.GtidSet;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * The end of a shard, where a reshard has handed its rows to others.
 *
 * @param participants the shards that end with it
 * @param successors where each new shard goes on; empty if the journal was never reached
 */
public record Journal(List<String> participants, Map<String, GtidSet> successors)
    implements Serializable {
  /** The shard is gone, or the rest of its binlog has been given up. */
  public static final Journal LOST = new Journal(List.of(), Map.of());

  public Journal {
    participants = List.copyOf(participants);
    successors = Map.copyOf(successors);
  }
}
