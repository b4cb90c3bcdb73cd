package io.millrace.check;

import io.millrace.check.schema.RowTest;
import io.millrace.check.schema.TableName;
import io.millrace.check.schema.TargetColumn;
import io.millrace.check.schema.TargetSchema;
import io.millrace.check.schema.TargetTable;
import io.millrace.check.schema.TargetView;
import io.millrace.check.schema.TargetView.Output;
import io.millrace.transform.Branch;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A table that an arrival's rows reach: its target, or one that views and Distributed tables feed
 * from there.
 */
public sealed interface Landing {
  /** Of tables behind tables, and of expressions within expressions. */
  int MAX_DEPTH = 6;

  TargetTable table();

  /** The fields that are inserted into a column; absent if it is left to its default. */
  Optional<List<Shape>> inserted(Branch branch, String column);

  /** The view that certainly keeps a branch's rows from getting here. */
  Optional<TargetView> droppedBy(Branch branch);

  /** The arrival's own target comes first. */
  static List<Landing> allOf(Arrival arrival, TargetSchema targets) {
    List<Landing> all = new ArrayList<>();
    collect(new Direct(arrival), List.of(), targets, all);
    return all;
  }

  /** The fields that the words of an expression over this table are made from. */
  default List<Shape> shapesOf(List<String> words, Branch branch) {
    return shapesOf(words, branch, 0);
  }

  /** The same, as source columns, metadata and constants. */
  default List<Term> rootsOf(List<String> words, Branch branch) {
    return shapesOf(words, branch).stream()
        .flatMap(Shape::leaves)
        .flatMap(leaf -> leaf.term().roots())
        .toList();
  }

  private List<Shape> shapesOf(List<String> words, Branch branch, int depth) {
    List<Shape> shapes = new ArrayList<>();
    for (String word : depth < MAX_DEPTH ? words : List.<String>of()) {
      List<String> path =
          table().column(word).isPresent() ? List.of(word) : List.of(word.split("\\.", -1));
      table()
          .column(path.get(0))
          .map(
              column ->
                  inserted(branch, column.name())
                      .filter(fields -> column.takesField())
                      .orElseGet(
                          () ->
                              extracted(
                                  shapesOf(column.references(), branch, depth + 1), column.keys())))
          .ifPresent(
              whole ->
                  whole.forEach(
                      shape -> shape.find(path.subList(1, path.size())).ifPresent(shapes::add)));
    }
    return shapes;
  }

  /** What JSONExtract and its kin take out of structs by these keys. */
  private static List<Shape> extracted(List<Shape> shapes, List<String> keys) {
    List<Shape> parts = new ArrayList<>();
    for (Shape shape : shapes) {
      List<Shape> named = keys.stream().flatMap(key -> shape.find(key).stream()).toList();
      parts.addAll(named.isEmpty() ? List.of(shape) : extracted(named, keys));
    }
    return parts;
  }

  private static void collect(
      Landing landing, List<TableName> way, TargetSchema targets, List<Landing> all) {
    TableName name = landing.table().name();
    if (way.contains(name) || way.size() == MAX_DEPTH) {
      return;
    }
    all.add(landing);
    List<TableName> longer = Stream.concat(way.stream(), Stream.of(name)).toList();
    landing
        .table()
        .shards()
        .flatMap(targets::find)
        .ifPresent(local -> collect(new Sharded(landing, local), longer, targets, all));
    for (TargetView view : targets.views()) {
      if (view.from() != null && view.from().mayBe(name)) {
        targets
            .find(view.to())
            .ifPresent(to -> collect(new Viewed(landing, view, to), longer, targets, all));
      }
    }
  }

  /** The table that the sink writes to. */
  record Direct(Arrival arrival) implements Landing {
    @Override
    public TargetTable table() {
      return arrival.target();
    }

    @Override
    public Optional<List<Shape>> inserted(Branch branch, String column) {
      return arrival.fieldOf(branch, column).map(List::of);
    }

    @Override
    public Optional<TargetView> droppedBy(Branch branch) {
      return Optional.empty();
    }
  }

  /** The table behind a Distributed one. */
  record Sharded(Landing from, TargetTable table) implements Landing {
    @Override
    public Optional<List<Shape>> inserted(Branch branch, String column) {
      return from.table()
          .column(column)
          .filter(TargetColumn::takesField)
          .map(found -> from.shapesOf(List.of(column), branch));
    }

    @Override
    public Optional<TargetView> droppedBy(Branch branch) {
      return from.droppedBy(branch);
    }
  }

  /** The target of a materialized view. */
  record Viewed(Landing from, TargetView view, TargetTable table) implements Landing {
    @Override
    public Optional<List<Shape>> inserted(Branch branch, String column) {
      boolean starred =
          from.table().column(column).isPresent()
              && view.outputs().stream().anyMatch(output -> output.name().equals("*"));
      return view.outputs().stream()
          .filter(output -> output.name().equals(column))
          .findFirst()
          .map(output -> selected(output, branch, 0))
          .or(
              () ->
                  starred ? Optional.of(from.shapesOf(List.of(column), branch)) : Optional.empty());
    }

    @Override
    public Optional<TargetView> droppedBy(Branch branch) {
      return from.droppedBy(branch)
          .or(
              () ->
                  Optional.of(view)
                      .filter(own -> own.tests().stream().anyMatch(test -> fails(test, branch))));
    }

    /**
     * Only a field that comes as it is has a known value; an alias or a view may have changed it.
     */
    private boolean fails(RowTest test, Branch branch) {
      Landing origin = from instanceof Sharded sharded ? sharded.from() : from;
      return origin instanceof Direct direct
          && view.aliasOf(test.column()).filter(alias -> !alias.isColumn()).isEmpty()
          && direct.arrival().fieldOf(branch, test.column()).orElse(Leaf.NOTHING)
              instanceof Leaf leaf
          && leaf.term() instanceof Term.Constant constant
          && constant.value() != null
          && !test.passes(constant.value());
    }

    private List<Shape> selected(Output output, Branch branch, int depth) {
      List<Shape> shapes = new ArrayList<>();
      for (String word : output.references()) {
        shapes.addAll(
            view.aliasOf(word)
                .filter(alias -> !alias.equals(output) && depth < MAX_DEPTH)
                .map(alias -> selected(alias, branch, depth + 1))
                .orElseGet(() -> from.shapesOf(List.of(word), branch)));
      }
      return extracted(shapes, output.keys());
    }
  }
}
