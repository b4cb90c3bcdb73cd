package io.millrace.check;

import io.millrace.check.schema.TargetColumn;
import io.millrace.check.schema.TargetTable;
import io.millrace.model.Finding;
import io.millrace.transform.Branch;
import io.millrace.transform.shape.Event;
import io.millrace.transform.shape.Shape;
import java.util.List;
import java.util.Optional;

/**
 * The records of one source table at one target.
 *
 * @param branches those that write there
 * @param zone the server's, if it is known
 */
public record Arrival(Flow flow, TargetTable target, List<Branch> branches, Optional<String> zone) {

  public String table() {
    return flow.table().name();
  }

  public Optional<Shape> fieldOf(Branch branch, String column) {
    return flow.receiver().fieldOf(branch.last().value(), column);
  }

  /** What the branches have for a column, but for nulls. */
  public List<Shape> fieldsOf(String column) {
    return branches.stream()
        .flatMap(branch -> fieldOf(branch, column).stream())
        .filter(field -> !field.isNull())
        .distinct()
        .toList();
  }

  public Optional<Branch> branchOf(Event event) {
    return branches.stream().filter(branch -> branch.event() == event).findFirst();
  }

  /** The branch that has the most to show: an update has both rows. */
  public Branch fullest() {
    return branchOf(Event.UPDATE).orElse(branches.get(0));
  }

  public boolean hasSchemas() {
    return branches.get(0).last().schemas();
  }

  /** Whether it is known which field feeds which column. */
  public boolean isKnown(Branch branch) {
    Shape value = branch.last().value();
    boolean sinkMayUnwrap =
        flow.receiver().kind() == Receiver.Kind.UNKNOWN
            && value instanceof Shape.Struct struct
            && (struct.form() == Shape.Form.ENVELOPE || struct.form() == Shape.Form.NESTED);
    return !(value instanceof Shape.Unknown) && !sinkMayUnwrap;
  }

  /** "Column c of db.t", for the start of a sentence. */
  public String subject(TargetColumn column) {
    return "Column " + column.name() + " of " + target.name();
  }

  public Finding finding(Rule rule, TargetColumn column, String cause, String fix) {
    return rule.finding(table(), subject(column) + " " + cause, fix)
        .at(column.place())
        .about(List.of(column.name()));
  }

  /** What becomes of a column that no field feeds, as a clause. */
  public String consequence(TargetColumn column) {
    if (column.hasDefault() || column.parsedType().nullable()) {
      return "every row has " + (column.hasDefault() ? "its DEFAULT" : "NULL") + " there";
    }
    return flow.receiver().kind() == Receiver.Kind.CLICKHOUSE_CONNECTOR && hasSchemas()
        ? "the sink fails or, without schemas, fills it with defaults"
        : "it fills with its type's default";
  }
}
