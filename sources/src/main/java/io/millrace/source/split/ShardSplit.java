package io.millrace.source.split;

import io.millrace.model.GtidSet;
import io.millrace.source.SourceSettings;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceSplit;
import org.jspecify.annotations.Nullable;

/**
 * One shard, and all that is needed to go on reading it.
 *
 * @param position the last transaction whose rows have all been emitted
 * @param shadows per shadow table of an online DDL, its ALTER statements so far
 * @param journal the shard's end, once it has been reached
 * @param changedAt per table, seconds since 1970 of its last DDL; null if there has been none
 */
public record ShardSplit(
    String keyspace,
    String shard,
    int epoch,
    GtidSet position,
    Map<String, TableState> tables,
    Map<String, List<String>> shadows,
    @Nullable Journal journal,
    @Nullable Map<String, Long> changedAt)
    implements SourceSplit, Serializable {

  public ShardSplit {
    tables = Map.copyOf(tables);
  }

  /** See {@link SourceTable#reselected}. */
  public ShardSplit reselected(SourceSettings settings) {
    Map<String, TableState> next = new HashMap<>(tables);
    next.replaceAll(
        (name, state) ->
            state.as(
                state.plan().with(state.plan().table().reselected(settings)), state.storage()));
    return new ShardSplit(keyspace, shard, epoch, position, next, shadows, journal, changedAt);
  }

  @Override
  public String splitId() {
    return keyspace + "/" + shard;
  }

  /** Flink logs splits, and a copy's last key is the user's data. */
  @Override
  public String toString() {
    return splitId() + " at " + position;
  }
}
