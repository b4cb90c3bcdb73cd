package io.millrace.job.verify;

import static java.util.stream.Collectors.joining;

import io.millrace.sink.target.TargetDesign;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The columns of one table, as both sides are asked for them.
 *
 * @param key the positions of the key's columns
 */
record Comparison(List<Comparand> columns, List<Integer> key) {

  static Comparison of(TargetDesign design) {
    return new Comparison(
        design.mappings().stream()
            .map(
                mapping -> new Comparand(mapping, design.place().contains(mapping.column().name())))
            .toList(),
        design.layout().key().stream().map(design.layout()::indexOf).toList());
  }

  List<Comparand> keyColumns() {
    return key.stream().map(columns::get).toList();
  }

  Map<Row, List<Row>> byKey(Collection<Row> rows) {
    Map<Row, List<Row>> byKey = new LinkedHashMap<>();
    rows.forEach(row -> byKey.computeIfAbsent(row.only(key), k -> new ArrayList<>()).add(row));
    return byKey;
  }

  String show(Row keyValues) {
    List<Comparand> parts = keyColumns();
    return IntStream.range(0, parts.size())
        .mapToObj(i -> parts.get(i).name() + "=" + parts.get(i).show(keyValues.get(i)))
        .collect(joining(", "));
  }

  /** How the two sides differ for one key. */
  String explain(List<Row> source, List<Row> target) {
    if (source.size() > 1) {
      return source.size() + " source rows have this key";
    } else if (target.size() > 1) {
      return target.size() + " rows in ClickHouse have this key";
    } else if (source.isEmpty()) {
      return "only in ClickHouse";
    } else if (target.isEmpty()) {
      return "missing from ClickHouse";
    }
    return IntStream.range(0, columns.size())
        .filter(i -> !Objects.equals(source.get(0).get(i), target.get(0).get(i)))
        .mapToObj(
            i ->
                "%s is %s in the source and %s in ClickHouse"
                    .formatted(
                        columns.get(i).name(),
                        columns.get(i).show(source.get(0).get(i)),
                        columns.get(i).show(target.get(0).get(i))))
        .collect(joining("; "));
  }
}
