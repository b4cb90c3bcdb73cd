package io.millrace.job.verify;

import static java.util.stream.Collectors.joining;

import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.client.Sql;
import io.millrace.sink.target.TargetDesign;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads one replica under FINAL. Rows whose TTL has passed count as gone, merged away or not. */
record TargetSide(ClickHouse clickHouse, TargetDesign design, Comparison comparison) {
  /** FINAL per partition also shows a ghost that a row has left in its old partition. */
  private static final String SETTINGS =
      " SETTINGS do_not_merge_across_partitions_select_final = 1, transform_null_in = 1";

  List<Row> withKeys(Collection<Row> keys) {
    if (keys.isEmpty()) {
      return List.of();
    }
    List<Comparand> key = comparison.keyColumns();
    String condition =
        "(%s) IN (%s)"
            .formatted(
                Sql.names(design.layout().key()),
                keys.stream()
                    .map(values -> "(" + literals(key, values) + ")")
                    .collect(joining(",")));
    return clickHouse.queryLarge(select(comparison.columns()) + from(condition)).stream()
        .map(row -> parse(comparison.columns(), row))
        .toList();
  }

  long count() {
    return Long.parseLong(clickHouse.queryLarge("SELECT count()" + from("1")).get(0).get(0));
  }

  /** Hands over every key, until the visitor returns false. */
  void scanKeys(Predicate<Row> visitor) {
    List<Comparand> key = comparison.keyColumns();
    clickHouse.scan(select(key) + from("1"), row -> visitor.test(parse(key, row)));
  }

  /** Drops the source rows that the TTL has expired, as ClickHouse reckons it. */
  List<Row> unexpired(List<Row> sourceRows) {
    if (design.ttl() == null || sourceRows.isEmpty()) {
      return sourceRows;
    }
    List<Integer> place = design.place().stream().map(design.layout()::indexOf).toList();
    List<Comparand> columns = place.stream().map(comparison.columns()::get).toList();
    String structure =
        columns.stream().map(c -> Sql.name(c.name()) + " " + c.targetType()).collect(joining(", "));
    String values =
        IntStream.range(0, sourceRows.size())
            .mapToObj(i -> "(" + i + ", " + literals(columns, sourceRows.get(i).only(place)) + ")")
            .collect(joining(","));
    return clickHouse
        .queryLarge(
            "SELECT %1$s FROM values(%2$s, %3$s) WHERE %4$s ORDER BY %1$s"
                .formatted(
                    TargetDesign.VERSION,
                    Sql.text(TargetDesign.VERSION + " UInt32, " + structure),
                    values,
                    alive()))
        .stream()
        .map(row -> sourceRows.get(Integer.parseInt(row.get(0))))
        .toList();
  }

  private String alive() {
    return design.ttl() == null ? "1" : design.ttl() + " > now()";
  }

  private String from(String condition) {
    return " FROM "
        + design.quotedName()
        + " FINAL WHERE "
        + condition
        + " AND "
        + alive()
        + SETTINGS;
  }

  private static String select(List<Comparand> columns) {
    return columns.stream().map(Comparand::targetSelect).collect(joining(", ", "SELECT ", ""));
  }

  private static String literals(List<Comparand> columns, Row values) {
    return IntStream.range(0, columns.size())
        .mapToObj(index -> columns.get(index).targetLiteral(values.get(index)))
        .collect(joining(","));
  }

  private static Row parse(List<Comparand> columns, List<String> row) {
    List<@Nullable String> values = new ArrayList<>();
    for (int column = 0; column < columns.size(); column++) {
      values.add(columns.get(column).fromTarget(row.get(column)));
    }
    return new Row(values);
  }
}
