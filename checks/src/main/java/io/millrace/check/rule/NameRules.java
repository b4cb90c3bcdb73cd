package io.millrace.check.rule;

import static java.util.Objects.requireNonNullElse;

import io.millrace.check.Arrival;
import io.millrace.check.Flow;
import io.millrace.check.Rule;
import io.millrace.check.schema.TargetColumn;
import io.millrace.model.Finding;
import io.millrace.model.NameFilter;
import io.millrace.model.Names;
import io.millrace.model.TableLayout;
import io.millrace.model.TargetType;
import io.millrace.transform.Branch;
import io.millrace.transform.Options;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Form;
import io.millrace.transform.shape.Shape.Struct;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the columns of a target that no field feeds, and says why. */
public final class NameRules {
  private static final Pattern METADATA =
      Pattern.compile("_.*|op|ts_[mun]s|(before|after|source|transaction)([._].*)?");

  private final Arrival arrival;
  private final Flow flow;
  private final BareColumns bare;
  private final UnknownColumns unknown;
  private final List<String> captured;
  private final List<Finding> findings = new ArrayList<>();
  private @Nullable List<Branch> withAllColumns;

  public NameRules(Arrival arrival) {
    this.arrival = arrival;
    flow = arrival.flow();
    bare = new BareColumns(arrival);
    unknown = new UnknownColumns(arrival);
    captured = flow.capturedColumns();
  }

  public List<Finding> findings(Predicate<Finding> hidden) {
    // Records that passed the same transforms differ only in what is null, so they are judged
    // together.
    Map<List<String>, List<Branch>> ways = new LinkedHashMap<>();
    arrival
        .branches()
        .forEach(
            branch ->
                ways.computeIfAbsent(stepsOf(branch), steps -> new ArrayList<>()).add(branch));
    ways.values().forEach(this::judge);
    findings.addAll(0, bare.findings());
    if (findings.stream().filter(Finding::isError).allMatch(hidden)
        && arrival.isKnown(arrival.fullest())) {
      flow.table().fresh().stream().filter(captured::contains).sorted().forEach(this::checkStored);
    }
    return findings;
  }

  private void judge(List<Branch> way) {
    Branch first = way.get(0);
    if (!arrival.isKnown(first)) {
      arrival.target().fieldColumns().forEach(this::judgeAsRow);
      return;
    }
    if (way.stream().anyMatch(branch -> !(branch.last().value() instanceof Struct))) {
      findings.add(
          Rule.SINK_COLUMN_NESTED
              .finding(
                  arrival.table(),
                  "The transforms leave a single value of each row of %s, and no field for any column of %s."
                      .formatted(arrival.table(), arrival.target().name()),
                  "put it back in a field with HoistField$Value.")
              .at(arrival.target().place()));
      return;
    }
    for (TargetColumn column : arrival.target().fieldColumns()) {
      if (feeds(way, column.name())) {
        judgeElements(column, column.parsedType(), List.of(), way);
      } else {
        explain(column, way);
      }
    }
  }

  private void judgeElements(
      TargetColumn column, TargetType type, List<String> path, List<Branch> way) {
    List<Shape> fields = shapesAt(way, column, path).filter(Struct.class::isInstance).toList();
    if (fields.isEmpty()) {
      return;
    }
    type.elements()
        .forEach(
            (name, element) -> {
              List<String> inner = Stream.concat(path.stream(), Stream.of(name)).toList();
              if (shapesAt(way, column, inner).findAny().isPresent()) {
                judgeElements(column, element, inner, way);
                return;
              }
              TargetColumn part =
                  new TargetColumn(
                      column.name() + "." + String.join(".", inner),
                      element.toString(),
                      "",
                      "",
                      column.place());
              findings.add(
                  leftOut(way, column, inner)
                      .map(source -> notCaptured(part, source))
                      .orElseGet(
                          () ->
                              arrival.finding(
                                  Rule.SINK_COLUMN_UNKNOWN,
                                  column,
                                  "has an element %s that its field lacks, so that fills with its default.%s"
                                      .formatted(
                                          name,
                                          Names.suggestion(
                                              name, ((Struct) fields.get(0)).fields().keySet())),
                                  "rename or remove the element.")));
            });
  }

  private Stream<Shape> shapesAt(List<Branch> branches, TargetColumn column, List<String> path) {
    return branches.stream()
        .flatMap(
            branch ->
                arrival.fieldOf(branch, column.name()).flatMap(field -> field.find(path)).stream());
  }

  /** The source column that would arrive there if the source left out none. */
  private Optional<String> leftOut(List<Branch> way, TargetColumn column, List<String> path) {
    List<Branch> wide =
        withAllColumns().stream()
            .filter(branch -> branch.writes() && stepsOf(branch).equals(stepsOf(way.get(0))))
            .toList();
    return columnsIn(shapesAt(wide, column, path)).findFirst();
  }

  private static Stream<String> columnsIn(Stream<Shape> shapes) {
    return shapes
        .flatMap(Shape::leaves)
        .flatMap(leaf -> leaf.term().cells())
        .map(cell -> cell.column().name());
  }

  private void explain(TargetColumn column, List<Branch> way) {
    String name = column.name();
    Branch first = way.get(0);
    Form form = ((Struct) first.last().value()).form();
    boolean isSourceColumn = flow.table().allColumns().contains(name);
    boolean isPath =
        way.stream()
            .anyMatch(
                branch ->
                    Stream.of("\\.", "_")
                        .anyMatch(
                            mark ->
                                branch
                                    .last()
                                    .value()
                                    .find(List.of(name.split(mark, 2)))
                                    .isPresent()));
    // A computed DEFAULT is the usual way to give a nested or flattened field a bare name.
    boolean computed = isComputed(column);
    if (!computed && (form == Form.ENVELOPE || form == Form.NESTED) && (isSourceColumn || isPath)) {
      bare.addNested(name, first);
      return;
    }
    Optional<String> leftOut = leftOut(way, column, List.of());
    Optional<Branch.Stage> remover =
        way.stream()
            .flatMap(branch -> branch.stages().stream())
            .filter(
                stage ->
                    stage.before().value().find(name).isPresent()
                        && stage.after().value().find(name).isEmpty())
            .findFirst();
    if (!computed && (form == Form.FLATTENED || form == Form.NESTED_FLATTENED) && isSourceColumn) {
      bare.addFlattened(name, first);
    } else if (leftOut.isPresent()) {
      findings.add(notCaptured(column, leftOut.get()));
    } else if (computed
        && (remover.isEmpty()
            || isComputedFrom(column, remover.get().before().value().find(name)))) {
      return;
    } else if (remover.isPresent()
        && remover.get().link().settings().simpleType().matches("(?i)(replace|remove)field.*")) {
      findings.add(
          arrival.finding(
              Rule.SINK_COLUMN_NOT_CAPTURED,
              column,
              "waits for a field that transform %s removes or renames, so %s."
                  .formatted(remover.get().link().settings(), arrival.consequence(column)),
              "change the transform, or drop or rename the column."));
    } else if (isSourceColumn && !captured.contains(name)) {
      findings.add(notCaptured(column, name));
    } else if (!computed) {
      unknown
          .judge(
              column,
              UnknownColumns.delimiterOf(first),
              way.stream()
                  .flatMap(branch -> ((Struct) branch.last().value()).fields().keySet().stream())
                  .distinct()
                  .toList())
          .ifPresent(findings::add);
    }
  }

  /**
   * The shape is not known, so a name is read as the row's, and one that may be metadata is let be.
   */
  private void judgeAsRow(TargetColumn column) {
    String name = column.name();
    if (flow.table().allColumns().contains(name)) {
      if (!captured.contains(name)) {
        findings.add(notCaptured(column, name));
      }
    } else if (!METADATA.matcher(name).matches() && !isComputed(column)) {
      unknown.judge(column, Optional.empty(), captured).ifPresent(findings::add);
    }
  }

  private Finding notCaptured(TargetColumn column, String source) {
    TableLayout layout = flow.table().layout();
    Options options = flow.connector().options();
    String qualified = flow.table().qualifiedName() + "." + source;
    NameFilter filter = flow.connector().columns();
    String fix =
        filter.excludes(qualified)
            ? "remove it from 'column.exclude.list' at "
                + options.placeOf("column.exclude.list", "column.blacklist")
            : !filter.accepts(qualified)
                ? "add "
                    + qualified
                    + " to 'column.include.list' at "
                    + options.placeOf("column.include.list", "column.whitelist")
                : layout.find(source).isPresent()
                    ? "set 'include.unknown.datatypes', which its type needs"
                    : "select it: see the table's 'columns' and 'exclude-columns', and source.propagate-new-columns";
    return arrival.finding(
        Rule.SINK_COLUMN_NOT_CAPTURED,
        column,
        "waits for %s.%s, which the source leaves out, so %s."
            .formatted(arrival.table(), source, arrival.consequence(column)),
        fix + ". Or drop the column.");
  }

  private void checkStored(String column) {
    Predicate<Shape> carries =
        shape ->
            shape
                .leaves()
                .flatMap(leaf -> leaf.term().cells())
                .anyMatch(cell -> cell.column().name().equals(column));
    if (carries.test(arrival.fullest().last().value())
        && arrival.target().fieldColumns().stream()
            .flatMap(target -> arrival.fieldsOf(target.name()).stream())
            .noneMatch(carries)) {
      findings.add(
          Rule.NEW_COLUMN_NOT_STORED
              .finding(
                  arrival.table(),
                  "Column %s.%s is new and arrives, but %s has no column for it, so its values are dropped."
                      .formatted(arrival.table(), column, arrival.target().name()),
                  "add the column in ClickHouse, or leave it out in the source.")
              .at(requireNonNullElse(flow.table().placeOf(column), arrival.target().place()))
              .about(List.of(column)));
    }
  }

  private boolean feeds(List<Branch> way, String column) {
    return way.stream().anyMatch(branch -> arrival.fieldOf(branch, column).isPresent());
  }

  private boolean isComputed(TargetColumn column) {
    return column.hasDefault()
        && column.references().stream()
            .flatMap(word -> Stream.of(word, word.split("\\.", -1)[0]))
            .anyMatch(word -> arrival.target().column(word).isPresent());
  }

  /** Whether its DEFAULT reads the same source columns as that field, under another name. */
  private boolean isComputedFrom(TargetColumn column, Optional<Shape> field) {
    return columnsIn(column.references().stream().flatMap(word -> arrival.fieldsOf(word).stream()))
        .toList()
        .containsAll(columnsIn(field.stream()).toList());
  }

  private List<Branch> withAllColumns() {
    if (withAllColumns == null) {
      withAllColumns = flow.withAllColumns();
    }
    return withAllColumns;
  }

  private static List<String> stepsOf(Branch branch) {
    return branch.stages().stream().map(stage -> stage.link().settings().name()).toList();
  }
}
