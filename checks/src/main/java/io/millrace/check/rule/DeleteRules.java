package io.millrace.check.rule;

import io.millrace.check.Arrival;
import io.millrace.check.Rule;
import io.millrace.check.schema.TargetColumn;
import io.millrace.model.Finding;
import io.millrace.transform.Branch;
import io.millrace.transform.shape.Event;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Term;
import java.util.List;
import java.util.Optional;

/** Asks whether a delete reaches the target, and can be told from an update there. */
public final class DeleteRules {
  private static final String FIX =
      "unwrap with 'delete.tombstone.handling.mode: rewrite' and store __deleted, or store the envelope's op and old key.";

  private DeleteRules() {}

  public static List<Finding> of(Arrival arrival) {
    List<Branch> deletes =
        arrival.flow().branches().stream()
            .filter(branch -> branch.event() == Event.DELETE)
            .toList();
    Optional<String> loss =
        deletes.stream()
                .anyMatch(
                    branch ->
                        branch.writes()
                            || (branch.fate() instanceof Branch.Fails && branch.last().hasValue()))
            ? arrival.branchOf(Event.DELETE).flatMap(delete -> unrecognisable(arrival, delete))
            : Optional.of(
                "never reach "
                    + arrival.target().name()
                    + ", which keeps their rows: "
                    + (deletes.isEmpty()
                        ? "'skipped.operations' has them"
                        : fateOf(deletes.get(0))));
    return loss
        .map(
            how ->
                Rule.DELETES_LOST
                    .finding(
                        arrival.table(), "Deletes from " + arrival.table() + " " + how + ".", FIX)
                    .at(arrival.target().place()))
        .stream()
        .toList();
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

  private static Optional<String> unrecognisable(Arrival arrival, Branch delete) {
    Branch update = arrival.fullest();
    List<String> columns =
        arrival.target().fieldColumns().stream().map(TargetColumn::name).toList();
    if (columns.stream()
        .flatMap(column -> arrival.fieldOf(delete, column).stream())
        .flatMap(Shape::leaves)
        .flatMap(leaf -> leaf.term().cells())
        .findAny()
        .isEmpty()) {
      return Optional.of(
          "reach "
              + arrival.target().name()
              + " with no value of their row, so nothing says which row is gone");
    }
    boolean marked =
        update.event() == Event.DELETE
            || columns.stream()
                .anyMatch(
                    column ->
                        !sourcesOf(arrival, delete, column)
                            .equals(sourcesOf(arrival, update, column)));
    return marked
        ? Optional.empty()
        : Optional.of(
            "look like updates in "
                + arrival.target().name()
                + ", which has no column for what marks them");
  }

  /** Whether a column's value is the old or the new one cannot be seen in the target. */
  private static List<String> sourcesOf(Arrival arrival, Branch branch, String column) {
    return arrival.fieldOf(branch, column).stream()
        .flatMap(Shape::leaves)
        .flatMap(leaf -> leaf.term().roots())
        .map(root -> root instanceof Term.Cell cell ? cell.column().name() : root.describe())
        .toList();
  }
}
