package io.millrace.check.rule;

import io.millrace.check.Arrival;
import io.millrace.check.Landing;
import io.millrace.check.Rule;
import io.millrace.check.schema.TableName;
import io.millrace.check.schema.TargetColumn;
import io.millrace.check.schema.TargetTable;
import io.millrace.check.schema.TargetView;
import io.millrace.model.Finding;
import io.millrace.transform.Branch;
import io.millrace.transform.shape.Event;
import io.millrace.transform.shape.Term;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Asks whether a delete reaches the target and the tables behind it, and can be told from an update
 * there.
 */
public final class DeleteRules {
  private static final String FIX =
      "unwrap with 'delete.tombstone.handling.mode: rewrite' and store __deleted, or store the envelope's op and old key.";
  private static final String VIEW_FIX =
      "have a view pass deletes on, with their key and a column that marks them.";

  private final Arrival arrival;

  private DeleteRules(Arrival arrival) {
    this.arrival = arrival;
  }

  /**
   * @param landings the arrival's own target first
   */
  public static List<Finding> of(Arrival arrival, List<Landing> landings) {
    DeleteRules rules = new DeleteRules(arrival);
    Optional<Finding> onTheWay = rules.onTheWay();
    Optional<Branch> delete = arrival.branchOf(Event.DELETE);
    if (onTheWay.isPresent() || delete.isEmpty()) {
      return onTheWay.stream().toList();
    }
    Optional<Finding> inTarget = rules.lossIn(landings.get(0), delete.get());
    if (inTarget.isPresent()) {
      return List.of(inTarget.get());
    }
    // Beside a target that keeps the rows, only a table that replaces is surely meant to mirror
    // them.
    Map<TableName, List<Optional<Finding>>> byTable = new LinkedHashMap<>();
    landings.stream()
        .skip(1)
        .filter(
            landing ->
                landing.table().replaces()
                    || (!arrival.target().stores() && landing.table().keepsEachRow()))
        .forEach(
            landing ->
                byTable
                    .computeIfAbsent(landing.table().name(), name -> new ArrayList<>())
                    .add(rules.lossIn(landing, delete.get())));
    // One view may bring the rows, and another the deletes.
    return byTable.values().stream()
        .filter(ways -> ways.stream().allMatch(Optional::isPresent))
        .flatMap(ways -> ways.get(0).stream())
        .toList();
  }

  private Optional<Finding> onTheWay() {
    List<Branch> deletes =
        arrival.flow().branches().stream()
            .filter(branch -> branch.event() == Event.DELETE)
            .toList();
    if (deletes.stream()
        .anyMatch(
            branch ->
                branch.writes()
                    || (branch.fate() instanceof Branch.Fails && branch.last().hasValue()))) {
      return Optional.empty();
    }
    return finding(
        arrival.target(),
        "never reach target %s, which keeps the deleted rows: %s"
            .formatted(
                arrival.target().name(),
                deletes.isEmpty() ? "'skipped.operations' has them" : fateOf(deletes.get(0))),
        FIX);
  }

  private static String fateOf(Branch delete) {
    return delete.stages().stream()
        .filter(stage -> stage.before().hasValue() && !stage.after().hasValue())
        .findFirst()
        .map(
            stage ->
                "transform "
                    + stage.link().settings()
                    + " leaves a null of them, which a sink skips")
        .orElseGet(
            () ->
                !delete.start().hasValue()
                    ? "'after.state.only' leaves a null of them, which a sink skips"
                    : delete.fate() instanceof Branch.Unread
                        ? "they go to a topic that the sink does not read"
                        : "transform " + delete.lastStage().link().settings() + " drops them");
  }

  private Optional<Finding> lossIn(Landing landing, Branch delete) {
    TargetTable table = landing.table();
    String fix = landing instanceof Landing.Viewed ? VIEW_FIX : FIX;
    Optional<TargetView> filter = landing.droppedBy(delete);
    if (filter.isPresent()) {
      return finding(
          table,
          "never reach target %s, which keeps the deleted rows: view %s filters them out"
              .formatted(table.name(), filter.get().name()),
          fix);
    }
    List<String> columns = table.fieldColumns().stream().map(TargetColumn::name).toList();
    if (landing.rootsOf(columns, delete).stream().noneMatch(Term.Cell.class::isInstance)) {
      return finding(
          table,
          "reach target "
              + table.name()
              + " with no value of their row, so nothing says which row is gone",
          fix);
    }
    Branch update = arrival.fullest();
    if (update.event() == Event.DELETE || landing.droppedBy(update).isPresent()) {
      return Optional.empty();
    }
    Predicate<String> marks =
        column -> !sourcesOf(landing, delete, column).equals(sourcesOf(landing, update, column));
    if (columns.stream().noneMatch(marks)) {
      return finding(
          table,
          "look like updates in target "
              + table.name()
              + ", which has no column for what marks them",
          fix);
    }
    return table
        .deleteColumn()
        .filter(marks.negate())
        .flatMap(
            column ->
                finding(
                    table,
                    "never set %s, by which the engine of target %s knows a deleted row, so FINAL still shows them"
                        .formatted(column, table.name()),
                    "compute "
                        + column
                        + " from what marks a delete, such as MATERIALIZED __deleted = 'true'."));
  }

  /** Whether a column's value is the old or the new one cannot be seen in the target. */
  private static List<String> sourcesOf(Landing landing, Branch branch, String column) {
    return landing.rootsOf(List.of(column), branch).stream()
        .map(root -> root instanceof Term.Cell cell ? cell.column().name() : root.describe())
        .toList();
  }

  private Optional<Finding> finding(TargetTable table, String how, String fix) {
    return Optional.of(
        Rule.DELETES_LOST
            .finding(
                arrival.table(),
                "Deletes in source table " + arrival.table() + " " + how + ".",
                fix)
            .at(table.place()));
  }
}
