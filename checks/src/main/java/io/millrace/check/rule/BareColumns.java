package io.millrace.check.rule;

import io.millrace.check.Arrival;
import io.millrace.check.Rule;
import io.millrace.model.Finding;
import io.millrace.transform.Branch;
import io.millrace.transform.Option;
import io.millrace.transform.shape.Shape.Form;
import io.millrace.transform.shape.Shape.Struct;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the columns that are named like a row's but face an envelope, for one finding per table.
 */
final class BareColumns {
  private final Arrival arrival;
  private final Set<String> flattened = new LinkedHashSet<>();
  private final Set<String> nested = new LinkedHashSet<>();
  private @Nullable Branch flattenedIn;
  private @Nullable Branch nestedIn;

  BareColumns(Arrival arrival) {
    this.arrival = arrival;
  }

  void addNested(String column, Branch branch) {
    nested.add(column);
    nestedIn = branch;
  }

  void addFlattened(String column, Branch branch) {
    flattened.add(column);
    flattenedIn = branch;
  }

  List<Finding> findings() {
    return Stream.concat(
            Stream.ofNullable(nestedIn).map(this::nestedFinding),
            Stream.ofNullable(flattenedIn).map(this::flattenedFinding))
        .toList();
  }

  private Finding flattenedFinding(Branch branch) {
    Branch.Stage flatten =
        branch.stages().stream()
            .filter(
                stage ->
                    stage.after().value() instanceof Struct struct
                        && (struct.form() == Form.FLATTENED
                            || struct.form() == Form.NESTED_FLATTENED))
            .findFirst()
            .orElseThrow();
    String example = flattened.iterator().next();
    String delimiter =
        flatten.link().settings().options().exact("delimiter").map(Option::value).orElse(".");
    String field =
        ((Struct) branch.last().value())
            .fields().entrySet().stream()
                .filter(
                    entry ->
                        entry
                            .getValue()
                            .leaves()
                            .flatMap(leaf -> leaf.term().cells())
                            .anyMatch(cell -> cell.after() && cell.column().name().equals(example)))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse("after" + delimiter + example);
    return tableFinding(
        Rule.SINK_COLUMN_FLATTENED,
        flattened,
        "transform %s flattens the envelope, and %s arrives as %s"
            .formatted(flatten.link().settings(), example, field),
        "rename the columns like `%s`, or unwrap with ExtractNewRecordState in place of the Flatten at %s."
            .formatted(field, flatten.link().settings().place()));
  }

  private Finding nestedFinding(Branch branch) {
    Struct value = (Struct) branch.last().value();
    return tableFinding(
        Rule.SINK_COLUMN_NESTED,
        nested,
        "the records are %s, whose only fields are %s"
            .formatted(
                value.form() == Form.ENVELOPE ? "Debezium's envelopes" : "nested",
                String.join(", ", value.fields().keySet())),
        value.find("payload").isPresent() && !arrival.flow().isOurs()
            ? "set 'value.converter.schemas.enable' to false."
            : "unwrap with ExtractNewRecordState among the source's transforms, or add Flatten$Value and name the columns like `after.id`.");
  }

  private Finding tableFinding(Rule rule, Set<String> columns, String why, String fix) {
    return rule.finding(
            arrival.table(),
            "No field feeds these columns of %s, so they never get a value: %s. That is because %s."
                .formatted(arrival.target().name(), String.join(", ", columns), why),
            fix)
        .at(arrival.target().place())
        .about(List.copyOf(columns));
  }
}
