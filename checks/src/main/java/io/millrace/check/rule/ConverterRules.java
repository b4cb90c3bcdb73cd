package io.millrace.check.rule;

import io.millrace.check.Arrival;
import io.millrace.check.Flow;
import io.millrace.check.Rule;
import io.millrace.check.Wire;
import io.millrace.model.Finding;
import io.millrace.transform.Branch;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import java.util.Optional;

/** Finds the readers that expect something else than the source connector writes. */
public final class ConverterRules {
  private ConverterRules() {}

  /** A single value, such as an outbox's JSON, is written as it is, and may suit any reader. */
  public static Optional<Finding> of(Flow flow) {
    return flow.receiver()
        .fault()
        .filter(fault -> flow.branches().stream().anyMatch(ConverterRules::publishesFields));
  }

  /** JSON with schemas can be read as plain JSON, but its fields are then one level down. */
  public static Optional<Finding> wrapped(Arrival arrival) {
    Branch branch = arrival.fullest();
    boolean fed =
        arrival.target().fieldColumns().stream()
            .flatMap(column -> arrival.fieldsOf(column.name()).stream())
            .flatMap(Shape::leaves)
            .anyMatch(leaf -> leaf.term().cells().findAny().isPresent());
    return branch.stages().stream()
        .map(stage -> stage.link().settings())
        .filter(step -> step.name().equals(Wire.WRAPPER) && !fed && arrival.isKnown(branch))
        .findFirst()
        .map(
            step ->
                Rule.CONVERTER_MISMATCH
                    .finding(
                        arrival.table(),
                        "The source connector writes JSON with schemas, and it is read as plain JSON. Each row of %s therefore arrives inside the field 'payload', and no column of %s gets a value from it."
                            .formatted(arrival.table(), arrival.target().name()),
                        arrival.flow().isOurs()
                            ? "remove the transform '" + Wire.WRAPPER + "', which stands for that."
                            : "set 'value.converter.schemas.enable' to false in the source connector; it is true by default.")
                    .at(step.place()));
  }

  private static boolean publishesFields(Branch branch) {
    Message published = branch.published();
    return published != null
        && published.value() instanceof Shape.Struct
        && !(branch.fate() instanceof Branch.Unread);
  }
}
