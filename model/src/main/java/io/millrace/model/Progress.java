package io.millrace.model;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far a job has come. Positions are checkpointed, so the sink has written all before them.
 *
 * @param run tells this run of the job from earlier ones
 * @param shardNames every shard; {@code shards} lacks those that have not yet reported
 * @param firstTables the tables that existed at the first start
 * @param findings the warnings that stand
 */
public record Progress(
    String run,
    List<String> shardNames,
    List<String> firstTables,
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
      Lineage lineage,
      boolean copy,
      Status status,
      long estimatedRows) {}

  /**
   * One shard at a checkpoint.
   *
   * @param currentAsOf milliseconds since 1970 up to which its commits are known to be read
   * @param changes rows read from the binlog by this attempt
   * @param retries failures retried by this attempt
   * @param schemaEvents statements seen by this attempt that may have changed the schema
   * @param unsure whether a look for changes that left no text is still open
   */
  public record Shard(
      GtidSet position,
      long currentAsOf,
      long changes,
      long retries,
      long schemaEvents,
      boolean unsure,
      Map<String, TableOnShard> tables)
      implements Serializable {}

  /**
   * One table on one shard.
   *
   * @param lineage null if no DDL has changed it in this generation
   * @param changedAt seconds since 1970 of the last DDL that changed it; null if none has
   */
  public record TableOnShard(
      int generation,
      Phase phase,
      long copiedRows,
      @Nullable Lineage lineage,
      @Nullable Long changedAt)
      implements Serializable {}

  /** Whether a table's generation goes on. */
  public enum Status {
    ACTIVE,
    /** It needs a new generation, and waits for something that a finding names. */
    PAUSED,
    /** The user or a fault has paused it, so every shard leaves it out. */
    HELD,
    DROPPED
  }

  /** The steps of a generation on one shard, in order. */
  public enum Phase {
    /** The binlog has not reached the position at which the generation begins. */
    WAITING,
    COPYING,
    /** The copy is read, but the binlog has not passed its snapshot. */
    SCANNED,
    STREAMING,
    /** The table is left out until it has a new generation. */
    STALE,
    DROPPED
  }

  /** Whether the table is in this phase on every shard. */
  public boolean isIn(Phase phase, String table) {
    return onShards(table).stream().filter(part -> part.phase == phase).count()
        == planOf(table).shards.size();
  }

  public Map<String, Lineage> lineages() {
    Map<String, Lineage> lineages = new TreeMap<>();
    tables.forEach((name, table) -> lineages.put(name, table.lineage));
    return lineages;
  }

  public long pausedTables() {
    return tables.values().stream()
        .filter(table -> table.status() == Status.PAUSED || table.status() == Status.HELD)
        .count();
  }

  public long copiedRows(String table) {
    return onShards(table).stream().mapToLong(TableOnShard::copiedRows).sum();
  }

  /** The tables that some shard has not finished copying. */
  public Stream<String> copying() {
    return tables.keySet().stream()
        .filter(table -> planOf(table).status == Status.ACTIVE && !isIn(Phase.STREAMING, table));
  }

  /** By MySQL's rough guess. */
  public long rowsLeftToCopy() {
    return copying()
        .mapToLong(table -> Math.max(0, planOf(table).estimatedRows - copiedRows(table)))
        .sum();
  }

  /** Seconds since 1970 of the last DDL that a shard has read for it. */
  public Optional<Long> changedAt(String table) {
    return shards.values().stream()
        .flatMap(shard -> Stream.ofNullable(shard.tables.get(table)))
        .flatMap(part -> Stream.ofNullable(part.changedAt))
        .max(Long::compare);
  }

  public boolean hasPassed(Map<String, GtidSet> positions) {
    return positions.entrySet().stream()
        .allMatch(
            wanted -> {
              Shard shard = shards.get(wanted.getKey());
              return shard != null && !shard.unsure && shard.position.contains(wanted.getValue());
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
