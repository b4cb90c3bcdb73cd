package io.millrace.job.check;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.millrace.check.Arrival;
import io.millrace.check.Flow;
import io.millrace.check.schema.TargetColumn;
import io.millrace.sink.target.TargetDesign;
import io.millrace.transform.Branch;
import io.millrace.transform.StepSettings;
import io.millrace.transform.shape.Event;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Shape.Struct;
import io.millrace.transform.step.Converter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.text.WordUtils;
import org.jspecify.annotations.Nullable;

/** The lines that explain one table. No I/O. */
final class Explanation {
  private static final int WIDTH = 96;

  private Explanation() {}

  static List<String> of(TargetDesign design) {
    List<List<String>> rows = new ArrayList<>();
    design
        .columns()
        .forEach(
            (name, type) ->
                rows.add(
                    List.of(
                        name,
                        type,
                        design
                            .layout()
                            .find(name)
                            .map(column -> "column " + name + ", " + column.type().declaration())
                            .orElse("Millrace"))));
    List<String> lines =
        new ArrayList<>(
            List.of(
                "  "
                    + design.mode().name().toLowerCase(Locale.ROOT)
                    + " "
                    + design.database()
                    + "."
                    + design.name()
                    + ", made by Millrace"));
    lines.addAll(aligned(rows));
    return lines;
  }

  static List<String> of(Flow flow, List<Arrival> arrivals) {
    List<String> lines = new ArrayList<>();
    List<Branch> shown =
        flow.branches().stream().filter(branch -> branch.event() == Event.UPDATE).toList();
    for (Branch branch : shown.isEmpty() ? flow.branches().stream().limit(1).toList() : shown) {
      branch
          .conditions()
          .forEach(
              guard ->
                  lines.add("  if " + guard.term().describe() + " is " + guard.expected() + ":"));
      describe("Debezium", branch.start(), null, lines);
      for (Branch.Stage stage : branch.stages()) {
        StepSettings step = stage.link().settings();
        if (Converter.isOne(step)) {
          lines.add(
              "  "
                  + step
                  + (stage.after().schemas()
                      ? ": schemas are kept"
                      : ": no schemas from here, so every integer is int64, and bytes are Base64"));
        } else {
          describe(step.toString(), stage.after(), stage.before(), lines);
        }
      }
    }
    for (Event event : List.of(Event.CREATE, Event.UPDATE, Event.DELETE, Event.TOMBSTONE)) {
      flow.branches().stream()
          .filter(branch -> branch.event() == event)
          .map(branch -> "  " + event.label() + ": " + fateOf(branch, flow, arrivals))
          .distinct()
          .forEach(lines::add);
    }
    arrivals.forEach(arrival -> lines.addAll(columnsOf(arrival)));
    return lines;
  }

  private static void describe(
      String step, Message message, @Nullable Message before, List<String> lines) {
    Shape value = message.value();
    boolean same = before != null && fieldsOf(before.value()).equals(fieldsOf(value));
    String form =
        value instanceof Struct struct
            ? struct.form().label()
            : value instanceof Leaf leaf
                ? (leaf.isNull() ? "null" : "a single " + leaf.label())
                : "unknown";
    String topic =
        before != null && before.topic().equals(message.topic())
            ? ""
            : ", topic " + message.fixedTopic().orElse("from " + message.topic().describe());
    lines.add("  " + step + ": " + form + (same ? ", fields unchanged" : "") + topic);

    if (!same && value instanceof Struct) {
      WordUtils.wrap(fieldsOf(value).replace(": ", ":\0"), WIDTH)
          .lines()
          .forEach(line -> lines.add("    " + line.replace('\0', ' ')));
    }
  }

  private static String fieldsOf(Shape shape) {
    if (!(shape instanceof Struct struct)) {
      return shape instanceof Leaf leaf ? leaf.label().replace(' ', '\0') : "";
    }
    return struct.fields().entrySet().stream()
        .map(
            field ->
                field.getKey()
                    + ": "
                    + (field.getValue() instanceof Struct
                        ? "{" + fieldsOf(field.getValue()) + "}"
                        : field.getValue().equals(Leaf.NOTHING)
                            ? "null"
                            : fieldsOf(field.getValue())))
        .collect(joining(", "));
  }

  private static String fateOf(Branch branch, Flow flow, List<Arrival> arrivals) {
    if (branch.fate() instanceof Branch.Fails failure) {
      return "fails in " + branch.lastStage().link().settings() + ": " + failure.reason();
    } else if (branch.fate() instanceof Branch.Dropped) {
      return "dropped by " + branch.lastStage().link().settings();
    } else if (!branch.writes()) {
      return branch.fate() instanceof Branch.Unread
          ? "in a topic that the sink does not read"
          : "a null, which the sink skips";
    } else if (branch.last().fixedTopic().isEmpty()) {
      return "written to the table that its topic names";
    }
    return arrivals.stream()
        .filter(arrival -> arrival.branches().contains(branch))
        .findFirst()
        .map(arrival -> "written to " + arrival.target().name())
        .orElse(
            "meant for "
                + flow.targetsOf(branch.last().topicStem()).get(0)
                + ", which does not exist");
  }

  private static List<String> columnsOf(Arrival arrival) {
    Branch fullest = arrival.fullest();
    List<List<String>> rows = new ArrayList<>();
    for (TargetColumn column : arrival.target().columns()) {
      List<String> origins =
          arrival.branches().stream()
              .flatMap(branch -> arrival.fieldOf(branch, column.name()).stream())
              .map(
                  field ->
                      field instanceof Leaf leaf
                          ? leaf.term().describe()
                          : field.isNull() ? "null" : "its struct")
              .distinct()
              .toList();
      String origin =
          !column.takesField()
              ? column.kind().toUpperCase(Locale.ROOT) + " " + column.expression()
              : !arrival.isKnown(fullest)
                  ? "unknown"
                  : origins.isEmpty()
                      ? "no field: "
                          + (column.hasDefault()
                              ? "DEFAULT " + column.expression()
                              : "NULL or the type's default")
                      : String.join(" or ", origins)
                          + arrival.fieldsOf(column.name()).stream()
                              .findFirst()
                              .map(field -> field instanceof Leaf leaf ? "; " + leaf.label() : "")
                              .orElse("");
      rows.add(List.of(column.name(), column.type(), origin));
    }
    List<String> lines = new ArrayList<>(List.of("  columns of " + arrival.target().name()));
    lines.addAll(aligned(rows));
    Set<String> stored =
        arrival.target().fieldColumns().stream()
            .flatMap(column -> arrival.fieldsOf(column.name()).stream())
            .flatMap(Shape::leaves)
            .flatMap(leaf -> leaf.term().cells())
            .map(cell -> cell.column().name())
            .collect(toSet());
    List<String> unstored =
        arrival.flow().table().allColumns().stream()
            .filter(column -> !stored.contains(column))
            .toList();
    if (!unstored.isEmpty() && arrival.isKnown(fullest)) {
      lines.add("  not stored there: " + String.join(", ", unstored));
    }
    return lines;
  }

  private static List<String> aligned(List<List<String>> rows) {
    int names = rows.stream().mapToInt(row -> row.get(0).length()).max().orElse(0) + 1;
    int types = rows.stream().mapToInt(row -> row.get(1).length()).max().orElse(0) + 1;
    return rows.stream()
        .map(row -> ("    %-" + names + "s %-" + types + "s <- %s").formatted(row.toArray()))
        .toList();
  }
}
