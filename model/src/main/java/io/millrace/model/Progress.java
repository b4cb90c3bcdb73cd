package io.millrace.model;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * How far a job has come. Positions are checkpointed, so the sink has written all before them.
 *
 * @param run tells this run of the job from earlier ones
 * @param shardNames every shard; {@code shards} lacks those that have not yet reported
 * @param findings the warnings that stand
 */
public record Progress(
    String run,
    List<String> shardNames,
    Map<String, Table> tables,
    Map<String, Shard> shards,
    List<Finding> findings) {

  /**
   * What is to be done for a table.
   *
   * @param shards the shards that it is read from
   * @param copy whether this generation copies the existing rows
   * @param estimatedRows MySQL's rough guess
   */
  public record Table(
      Generation generation,
      List<String> shards,
      List<String> columns,
      boolean copy,
      long estimatedRows) {}

  /**
   * One shard at a checkpoint.
   *
   * @param currentAsOf milliseconds since 1970 up to which its commits are known to be read
   * @param changes rows read from the binlog by this attempt
   * @param retries failures retried by this attempt
   * @param schemaEvents statements seen by this attempt that may have changed the schema
   */
  public record Shard(
      GtidSet position,
      long currentAsOf,
      long changes,
      long retries,
      long schemaEvents,
      Map<String, TableOnShard> tables)
      implements Serializable {}

  /** One table on one shard. */
  public record TableOnShard(int generation, Phase phase, long copiedRows)
      implements Serializable {}

  /** The steps of a generation on one shard, in order. */
  public enum Phase {
    /** The binlog has not reached the position at which the generation begins. */
    WAITING,
    COPYING,
    /** The copy is read, but the binlog has not passed its snapshot. */
    SCANNED,
    STREAMING,
    /** The table is left out until it has a new generation. */
    STALE
  }

  /** Whether every shard has finished the table's copy, and streams its changes. */
  public boolean isStreaming(String table) {
    return onShards(table).stream().filter(part -> part.phase == Phase.STREAMING).count()
        == planOf(table).shards.size();
  }

  public long copiedRows(String table) {
    return onShards(table).stream().mapToLong(TableOnShard::copiedRows).sum();
  }

  public boolean hasPassed(Map<String, GtidSet> positions) {
    return positions.entrySet().stream()
        .allMatch(
            wanted -> {
              Shard shard = shards.get(wanted.getKey());
              return shard != null && shard.position.contains(wanted.getValue());
            });
  }

  private List<TableOnShard> onShards(String table) {
    int generation = planOf(table).generation.number();
    return shards.values().stream()
        .map(shard -> shard.tables.get(table))
        .filter(part -> part != null && part.generation == generation)
        .toList();
  }

  private Table planOf(String table) {
    Table plan = tables.get(table);
    if (plan == null) {
      throw new IllegalArgumentException("the job has no table " + table);
    }
    return plan;
  }
}
