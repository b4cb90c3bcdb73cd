package io.millrace.check.rule;

import io.millrace.check.Arrival;
import io.millrace.check.Landing;
import io.millrace.check.Rule;
import io.millrace.check.schema.TargetTable;
import io.millrace.model.Finding;
import io.millrace.transform.Branch;
import io.millrace.transform.shape.Event;
import io.millrace.transform.shape.Term;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A ReplacingMergeTree keeps one row per sorting key, partition and shard, so all three must follow
 * from the source's key alone.
 */
public record KeyRules(Arrival arrival, Landing landing) {
  private static final Set<Term> COMMIT_TIMES =
      Set.of(Term.Meta.COMMIT_MILLIS, Term.Meta.COMMIT_MICROS, Term.Meta.COMMIT_NANOS);

  public static List<Finding> of(Arrival arrival, List<Landing> landings) {
    return landings.stream()
        .filter(
            landing ->
                landing.table().replaces() && !arrival.flow().table().layout().key().isEmpty())
        .flatMap(landing -> new KeyRules(arrival, landing).findings().stream())
        .toList();
  }

  private List<Finding> findings() {
    TargetTable table = landing.table();
    Branch update = arrival.fullest();
    return Stream.of(
            missing(),
            changing("sorting", table, landing.rootsOf(table.sortingKey(), update)),
            changing("partition", table, landing.rootsOf(table.partitionKey(), update)),
            sharding(),
            version())
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<Finding> missing() {
    TargetTable table = landing.table();
    List<String> sorted = sortedBy(arrival.fullest());
    List<String> missing = key().stream().filter(column -> !sorted.contains(column)).toList();
    if (!missing.isEmpty()) {
      return Optional.of(
          finding(
              table,
              "The sorting key of %s lacks %s of the key of %s, so different rows can replace each other."
                  .formatted(table.name(), String.join(", ", missing), arrival.table()),
              "add it to ORDER BY.",
              missing));
    }
    return arrival
        .branchOf(Event.DELETE)
        .filter(
            delete -> landing.droppedBy(delete).isEmpty() && !sortedBy(delete).containsAll(key()))
        .map(
            delete ->
                finding(
                    table,
                    "A delete from %s has nothing in the sorting key of %s, so it never replaces its row."
                        .formatted(arrival.table(), table.name()),
                    "sort by a column that takes the old key where there is no new one.",
                    key()));
  }

  private Optional<Finding> changing(String which, TargetTable table, List<Term> roots) {
    List<String> changing =
        roots.stream()
            .filter(
                root ->
                    root instanceof Term.Cell cell
                        ? !key().contains(cell.column().name())
                        : root instanceof Term.Meta && root != Term.Meta.SHARD)
            .map(root -> root instanceof Term.Cell cell ? cell.column().name() : root.describe())
            .distinct()
            .toList();
    return changing.isEmpty()
        ? Optional.empty()
        : Optional.of(
            finding(
                table,
                "The %s key of %s depends on %s, which is not in the key of %s. Where it changes, the old row stays beside the new."
                    .formatted(
                        which, table.name(), String.join(" and ", changing), arrival.table()),
                "use only columns of the key, or acknowledge this if it never changes.",
                changing));
  }

  private Optional<Finding> sharding() {
    if (!(landing instanceof Landing.Sharded sharded)) {
      return Optional.empty();
    }
    TargetTable front = sharded.from().table();
    if (front.shardingKey().stream()
        .noneMatch(word -> word.matches("(?i)rand(32|64|Constant)?|generateUUID.*"))) {
      return changing(
          "sharding", front, sharded.from().rootsOf(front.shardingKey(), arrival.fullest()));
    }
    return Optional.of(
        finding(
            front,
            "%s picks each row's shard at random, and %s replaces only within a shard, so old rows stay beside the new."
                .formatted(front.name(), landing.table().name()),
            "shard by the key of "
                + arrival.table()
                + ", or acknowledge this if there is one shard.",
            List.of()));
  }

  private Optional<Finding> version() {
    TargetTable table = landing.table();
    return table
        .versionColumn()
        .filter(column -> arrival.flow().isOurs())
        .filter(
            column ->
                landing.rootsOf(List.of(column), arrival.fullest()).stream()
                    .anyMatch(COMMIT_TIMES::contains))
        .map(
            column ->
                finding(
                    table,
                    "The version of %s, %s, is the commit's time, but a copied row has the time at which its copy was planned. If a tablet lags or the clocks differ, the copied row outlasts a later change."
                        .formatted(table.name(), column),
                    "take the envelope's own ts_ns or ts_us as the version, or acknowledge this if no table is ever copied.",
                    List.of(column)));
  }

  private List<String> key() {
    return arrival.flow().table().layout().key();
  }

  private List<String> sortedBy(Branch branch) {
    return landing.rootsOf(landing.table().sortingKey(), branch).stream()
        .flatMap(Term::cells)
        .map(cell -> cell.column().name())
        .toList();
  }

  private Finding finding(TargetTable table, String cause, String fix, List<String> columns) {
    return Rule.REPLACING_KEY.finding(arrival.table(), cause, fix).at(table.place()).about(columns);
  }
}
