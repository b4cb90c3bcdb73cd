package io.millrace.benchmark.data;

import static java.util.stream.Collectors.joining;

import io.millrace.testbed.Keyspace;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Tables of one shape, and the changes that a workload makes to them.
 *
 * @param rows in all tables and shards together
 */
public record Rowset(Changes changes, int shards, int tables, int columns, int rows) {
  /** How the rows reach a pipeline. */
  public enum Changes {
    /** They exist before it starts. */
    COPY,
    /** In transactions of 1,000 rows; of 50 if there are many tables. */
    INSERTS,
    SINGLE_INSERTS,
    /** Each row is updated once, in transactions of 1,000. */
    UPDATES
  }

  public Keyspace keyspace() {
    return shards == 1
        ? new Keyspace("one_shard", List.of("0"), 0, List.of())
        : new Keyspace("two_shards", List.of("-80", "80-"), 0, List.of());
  }

  public List<String> tableNames() {
    return IntStream.range(0, tables).mapToObj(index -> "orders_" + index).toList();
  }

  public List<Field> fields() {
    return Field.first(columns);
  }

  public Rowset scaled(double factor) {
    return new Rowset(changes, shards, tables, columns, (int) (rows * factor));
  }

  int rowsPerTransaction() {
    return changes == Changes.SINGLE_INSERTS ? 1 : tables > 10 ? 50 : 1000;
  }

  /** Something of each column, separated by commas. */
  public String each(Function<Field, String> text) {
    return fields().stream().map(text).collect(joining(", "));
  }
}
