package io.millrace.sink.target;

import io.millrace.model.Json;
import io.millrace.model.Mode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The comment of a table that a pipeline made: whose it is, and what the job has done to it. It is
 * written by the very statement that it describes, so no crash can set the two apart.
 *
 * @param generation the latest that the table has been fitted to
 * @param columns those that the job made; any other is the user's
 * @param dropped the names of the columns that the source has dropped in this generation
 */
public record TargetRecord(
    Owner owner, Storage storage, int generation, Map<String, Made> columns, List<String> dropped) {
  private static final String PREFIX = "millrace:1 ";

  /** What a table is for. */
  public record Owner(String pipeline, String keyspace, String table, Mode mode) {
    boolean isSameTable(Owner other) {
      return pipeline.equals(other.pipeline)
          && keyspace.equals(other.keyspace)
          && table.equals(other.table);
    }
  }

  /** The clauses that only a new table can change, as SQL. */
  public record Storage(String orderBy, @Nullable String partitionBy, @Nullable String ttl) {}

  /**
   * @param formerNames its names earlier in this generation, under which a lagging shard writes
   * @param kept whether the source no longer has it
   * @param replacement what stands for a time that its usual type cannot hold, if anything
   * @param added if it was added in this generation, the SQL of what older rows show
   */
  public record Made(
      String type,
      List<String> formerNames,
      boolean kept,
      @Nullable String replacement,
      @Nullable String added) {
    Made(String type, @Nullable String replacement) {
      this(type, List.of(), false, replacement, null);
    }

    Made as(String nextType, List<String> nextFormerNames) {
      return new Made(nextType, nextFormerNames, kept, replacement, added);
    }

    Made replacing(@Nullable String next) {
      return new Made(type, formerNames, kept, next, added);
    }

    Made asKept() {
      return new Made(type, formerNames, true, replacement, added);
    }

    List<String> namesWith(String present) {
      return Stream.concat(formerNames.stream(), Stream.of(present)).toList();
    }
  }

  static Optional<TargetRecord> parse(String comment) {
    try {
      return comment.startsWith(PREFIX)
          ? Optional.of(Json.read(comment.substring(PREFIX.length()), TargetRecord.class))
          : Optional.empty();
    } catch (IOException edited) {
      return Optional.empty();
    }
  }

  String toComment() {
    return PREFIX + Json.write(this);
  }

  /** The column that takes a source column's values. */
  Optional<String> columnFor(String name) {
    return columns.containsKey(name)
        ? Optional.of(name)
        : columns.keySet().stream().filter(own -> made(own).formerNames.contains(name)).findFirst();
  }

  Made made(String column) {
    return Objects.requireNonNull(columns.get(column), column);
  }

  TargetRecord with(String column, Made made) {
    Map<String, Made> next = new TreeMap<>(columns);
    next.put(column, made);
    return new TargetRecord(owner, storage, generation, next, dropped);
  }

  TargetRecord without(String column) {
    Map<String, Made> next = new TreeMap<>(columns);
    next.remove(column);
    return new TargetRecord(owner, storage, generation, next, dropped);
  }

  TargetRecord withDropped(List<String> names) {
    List<String> all = Stream.concat(dropped.stream(), names.stream()).distinct().toList();
    return new TargetRecord(owner, storage, generation, columns, all);
  }

  /** A generation starts with every shard on one layout, so former names are no longer needed. */
  TargetRecord startOf(int next, Storage nextStorage) {
    Map<String, Made> plain = new TreeMap<>(columns);
    plain.replaceAll(
        (name, made) -> new Made(made.type, List.of(), made.kept, made.replacement, null));
    return new TargetRecord(owner, nextStorage, next, plain, List.of());
  }
}
