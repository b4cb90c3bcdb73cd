package io.millrace.check.rule;

import io.millrace.check.Arrival;
import io.millrace.check.Rule;
import io.millrace.check.schema.TargetColumn;
import io.millrace.check.schema.TargetSchema;
import io.millrace.check.schema.TargetTable;
import io.millrace.check.schema.TargetView;
import io.millrace.model.Finding;
import io.millrace.transform.Branch;
import io.millrace.transform.shape.Event;
import io.millrace.transform.shape.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * A ReplacingMergeTree keeps one row per sorting key and partition, so both must follow from the
 * source's key alone.
 *
 * @param fields what feeds a column by name, in a kind of record
 */
public record KeyRules(
    Arrival arrival, TargetTable table, BiFunction<Branch, String, Optional<List<Term>>> fields) {
  private static final int MAX_DEPTH = 4;

  public static List<Finding> of(Arrival arrival, TargetSchema targets) {
    KeyRules direct =
        new KeyRules(
            arrival,
            arrival.target(),
            (branch, column) ->
                arrival
                    .fieldOf(branch, column)
                    .map(field -> field.leaves().flatMap(leaf -> leaf.term().roots()).toList()));
    List<Finding> findings = new ArrayList<>(direct.findings());
    for (TargetView view : targets.views()) {
      if (view.from() != null && view.from().mayBe(arrival.target().name())) {
        targets
            .find(view.to())
            .ifPresent(
                to ->
                    findings.addAll(
                        new KeyRules(
                                arrival,
                                to,
                                (branch, column) -> direct.through(view, branch, column))
                            .findings()));
      }
    }
    return findings;
  }

  private List<Finding> findings() {
    List<String> key = arrival.flow().table().layout().key();
    if (!table.replaces() || key.isEmpty()) {
      return List.of();
    }
    Branch update = arrival.fullest();
    List<Term> sorting = rootsOf(table.sortingKey(), update, 0);
    List<Finding> findings = new ArrayList<>();
    List<String> missing =
        key.stream().filter(column -> !columnsIn(sorting).contains(column)).toList();
    if (!missing.isEmpty()) {
      findings.add(
          finding(
              "The sorting key of %s lacks %s of the key of %s, so different rows can replace each other."
                  .formatted(table.name(), String.join(", ", missing), arrival.table()),
              "add it to ORDER BY.",
              missing));
    } else if (arrival
        .branchOf(Event.DELETE)
        .filter(delete -> !columnsIn(rootsOf(table.sortingKey(), delete, 0)).containsAll(key))
        .isPresent()) {
      findings.add(
          finding(
              "A delete from %s has nothing in the sorting key of %s, so it never replaces its row."
                  .formatted(arrival.table(), table.name()),
              "sort by a column that takes the old key where there is no new one.",
              key));
    }
    changing("sorting", sorting, key).ifPresent(findings::add);
    changing("partition", rootsOf(table.partitionKey(), update, 0), key).ifPresent(findings::add);
    return findings;
  }

  private Optional<Finding> changing(String which, List<Term> roots, List<String> key) {
    List<String> changing =
        roots.stream()
            .filter(
                root ->
                    root instanceof Term.Cell cell
                        ? !key.contains(cell.column().name())
                        : root instanceof Term.Meta && root != Term.Meta.SHARD)
            .map(root -> root instanceof Term.Cell cell ? cell.column().name() : root.describe())
            .distinct()
            .toList();
    return changing.isEmpty()
        ? Optional.empty()
        : Optional.of(
            finding(
                "The %s key of %s depends on %s, which is not in the key of %s. Where it changes, the old row stays beside the new."
                    .formatted(
                        which, table.name(), String.join(" and ", changing), arrival.table()),
                "use only columns of the key, or acknowledge this if it never changes.",
                changing));
  }

  private Optional<List<Term>> through(TargetView view, Branch branch, String column) {
    return view.outputs().stream()
        .filter(output -> output.name().equals(column))
        .findFirst()
        .map(TargetView.Output::references)
        .or(
            () ->
                view.outputs().stream()
                    .filter(output -> output.name().equals("*"))
                    .findFirst()
                    .map(all -> List.of(column)))
        .map(words -> rootsOf(words, branch, 0));
  }

  private List<Term> rootsOf(List<String> words, Branch branch, int depth) {
    List<Term> roots = new ArrayList<>();
    for (String word : words) {
      Optional<TargetColumn> column =
          table.column(word).or(() -> table.column(word.split("\\.")[0]));
      if (column.isPresent() && depth < MAX_DEPTH) {
        Optional<List<Term>> fed =
            column.get().takesField()
                ? fields.apply(branch, word).or(() -> element(branch, word))
                : Optional.empty();
        roots.addAll(fed.orElseGet(() -> rootsOf(column.get().references(), branch, depth + 1)));
      }
    }
    return roots;
  }

  private Optional<List<Term>> element(Branch branch, String path) {
    return branch
        .last()
        .value()
        .find(List.of(path.split("\\.")))
        .filter(field -> table.equals(arrival.target()))
        .map(field -> field.leaves().flatMap(leaf -> leaf.term().roots()).toList());
  }

  private static List<String> columnsIn(List<Term> roots) {
    return roots.stream().flatMap(Term::cells).map(cell -> cell.column().name()).toList();
  }

  private Finding finding(String cause, String fix, List<String> columns) {
    return Rule.REPLACING_KEY.finding(arrival.table(), cause, fix).at(table.place()).about(columns);
  }
}
