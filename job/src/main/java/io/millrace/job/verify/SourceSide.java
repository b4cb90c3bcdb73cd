package io.millrace.job.verify;

import static java.util.stream.Collectors.joining;

import io.millrace.source.catalog.SourceTable;
import io.millrace.source.vtgate.MySql;
import io.millrace.source.vtgate.ResultRow;
import io.millrace.source.vtgate.Vtgate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads one table from the shards' primaries, with plain SQL. */
record SourceSide(Vtgate vtgate, SourceTable table, List<String> shards, Comparison comparison) {
  private static final int KEYS_PER_QUERY = 250;

  /** The next rows of a shard, in the order of an index where there is one. */
  List<Row> page(String shard, Optional<Row> after, int size) {
    List<Integer> order = order();
    List<Comparand> columns = order.stream().map(comparison.columns()::get).toList();
    return select(
        shard,
        after.map(row -> " where " + beyond(columns, row.only(order))).orElse("")
            + columns.stream()
                .map(Comparand::sourceOperand)
                .collect(joining(", ", " order by ", ""))
            + " limit "
            + size);
  }

  /** A collation can add rows whose key only looks alike. */
  List<Row> withKeys(Collection<Row> keys) {
    List<Comparand> columns = comparison.keyColumns();
    List<String> conditions =
        keys.stream().map(key -> equal(columns, key, columns.size())).toList();
    List<Row> rows = new ArrayList<>();
    for (String shard : shards) {
      // One row can match in two queries, where two of the keys look alike.
      List<Row> found = new ArrayList<>();
      for (int first = 0; first < conditions.size(); first += KEYS_PER_QUERY) {
        int end = Math.min(first + KEYS_PER_QUERY, conditions.size());
        List<Row> some =
            new ArrayList<>(
                select(shard, " where " + String.join(" or ", conditions.subList(first, end))));
        some.removeAll(new HashSet<>(found));
        found.addAll(some);
      }
      rows.addAll(found);
    }
    return rows;
  }

  private List<Integer> order() {
    List<String> unique = table.definition().uniqueKey();
    return !unique.isEmpty() && table.key().containsAll(unique)
        ? unique.stream().map(table.selected()::indexOf).toList()
        : comparison.key();
  }

  /** Spelt out, because MySQL uses no index for a comparison of tuples. NULL sorts first. */
  private static String beyond(List<Comparand> columns, Row last) {
    List<String> cases = new ArrayList<>();
    for (int index = 0; index < columns.size(); index++) {
      Comparand column = columns.get(index);
      String value = last.get(index);
      cases.add(
          equal(columns, last, index)
              + " and "
              + column.sourceOperand()
              + (value == null ? " is not null" : " > " + column.sourceLiteral(value)));
    }
    return String.join(" or ", cases);
  }

  private static String equal(List<Comparand> columns, Row values, int count) {
    List<String> parts = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      Comparand column = columns.get(index);
      String value = values.get(index);
      parts.add(
          column.sourceOperand()
              + (value == null ? " is null" : " = " + column.sourceLiteral(value)));
    }
    return parts.isEmpty() ? "true" : String.join(" and ", parts);
  }

  private List<Row> select(String shard, String rest) {
    List<Comparand> columns = comparison.columns();
    String sql =
        "select /*+ SET_VAR(time_zone='+00:00') */ "
            + columns.stream().map(Comparand::sourceSelect).collect(joining(", "))
            + " from "
            + MySql.name(table.name())
            + rest;
    List<Row> rows = new ArrayList<>();
    for (ResultRow result : vtgate.queryPrimary(shard, sql)) {
      List<@Nullable String> values = new ArrayList<>();
      for (int column = 0; column < columns.size(); column++) {
        values.add(columns.get(column).fromSource(result.textOrNull(column)));
      }
      rows.add(new Row(values));
    }
    return rows;
  }
}
