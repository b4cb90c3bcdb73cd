package io.millrace.check.operator;

import static java.util.Objects.requireNonNull;

import io.millrace.check.Arrival;
import io.millrace.check.Routes;
import io.millrace.check.Rule;
import io.millrace.check.schema.TableName;
import io.millrace.check.schema.TargetColumn;
import io.millrace.model.Delivery;
import io.millrace.model.Delivery.Feed;
import io.millrace.model.Delivery.Slot;
import io.millrace.model.FieldType;
import io.millrace.model.GtidSet;
import io.millrace.model.Origin;
import io.millrace.model.PipelineStop;
import io.millrace.model.Records;
import io.millrace.model.StreamEvent;
import io.millrace.model.TargetType;
import io.millrace.transform.Branch;
import io.millrace.transform.shape.Change;
import io.millrace.transform.shape.JsonShape;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Term;
import io.millrace.transform.shape.TransformFailure;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One table's records for one target, compiled to a list of terms per branch. */
final class Outlet {
  private final Delivery delivery;
  private final IdentityHashMap<Branch, Writer> writers = new IdentityHashMap<>();
  private Records.Builder batch = new Records.Builder();

  /** Writes the records of one branch. */
  final class Writer {
    private final int shape;
    private final Term[] terms;

    private Writer(int shape, List<Term> terms) {
      this.shape = shape;
      this.terms = terms.toArray(Term[]::new);
    }

    void write(Change change) {
      batch.begin(shape, change.cursor().transaction());
      try {
        for (Term term : terms) {
          term.write(change, batch);
        }
      } catch (TransformFailure failure) {
        batch.cancel();
        throw failure;
      }
    }
  }

  Outlet(Arrival arrival) {
    List<TargetColumn> fed =
        arrival.target().fieldColumns().stream()
            .filter(
                column ->
                    arrival.fieldsOf(column.name()).stream()
                        .anyMatch(field -> canFeed(field, column.parsedType())))
            .toList();
    if (fed.isEmpty()) {
      throw new PipelineStop(
          Rule.SINK_COLUMN_UNKNOWN.id(),
          arrival.table(),
          "No field of %s feeds any column of %s."
              .formatted(arrival.table(), arrival.target().name()),
          "see 'millrace explain PIPELINE'.");
    }
    List<List<Feed>> shapes = new ArrayList<>();
    for (Branch branch : arrival.branches()) {
      List<Term> terms = new ArrayList<>();
      writers.put(
          branch,
          writerOf(
              fed.stream()
                  .map(
                      column ->
                          feedOf(
                              arrival.fieldOf(branch, column.name()).orElse(Leaf.NOTHING),
                              column.parsedType(),
                              terms))
                  .toList(),
              terms,
              shapes));
    }
    Routes routes = arrival.flow().receiver().routes();
    List<Slot> slots =
        fed.stream()
            .map(
                column ->
                    new Slot(
                        column.name(),
                        column.type(),
                        column.hasDefault() ? column.expression() : null,
                        routes.timeFormatOf(column.name())))
            .toList();
    TableName name = arrival.target().name();
    delivery =
        new Delivery(
            name.database(),
            name.name(),
            slots,
            shapes,
            arrival.hasSchemas(),
            arrival.zone().orElseThrow());
  }

  Writer writerOf(Branch branch) {
    return requireNonNull(writers.get(branch));
  }

  boolean reveals(String column) {
    return writers.values().stream()
        .flatMap(writer -> Stream.of(writer.terms))
        .anyMatch(term -> term.reveals(column));
  }

  /** Begins a batch, and forgets what an attempt that failed has left. */
  void begin(int expectedBytes) {
    batch = new Records.Builder(expectedBytes);
  }

  /** Ends the batch. */
  Optional<StreamEvent> take(Origin origin, Map<Long, GtidSet> positions) {
    Records.Builder ended = batch;
    batch = new Records.Builder();
    return ended.count() == 0
        ? Optional.empty()
        : Optional.of(ended.build(origin, delivery, positions));
  }

  private Writer writerOf(List<Feed> feeds, List<Term> terms, List<List<Feed>> shapes) {
    shapes.add(feeds);
    return new Writer(shapes.size() - 1, terms);
  }

  private static Feed feedOf(Shape field, TargetType type, List<Term> terms) {
    if (!canFeed(field, type)) {
      return Feed.NOTHING;
    } else if (type.family() == TargetType.Family.TUPLE) {
      return new Feed(
          null,
          type.elements().entrySet().stream()
              .map(
                  element ->
                      feedOf(
                          field.find(element.getKey()).orElse(Leaf.NOTHING),
                          element.getValue(),
                          terms))
              .toList());
    }
    Shape.Leaf leaf =
        field instanceof Shape.Struct struct ? JsonShape.of(struct) : (Shape.Leaf) field;
    terms.add(leaf.term());
    return new Feed(leaf.type(), List.of());
  }

  /**
   * What cannot is an error of the rules. If that was acknowledged, the column is left to its
   * default.
   */
  private static boolean canFeed(Shape field, TargetType type) {
    if (field.isNull() || type.family() == TargetType.Family.OTHER) {
      return false;
    } else if (type.family() == TargetType.Family.TUPLE) {
      return field instanceof Shape.Struct
          && type.elements().values().stream()
              .noneMatch(element -> element.family() == TargetType.Family.OTHER);
    }
    return field.leaves().noneMatch(leaf -> leaf.type() == FieldType.OTHER && !leaf.isNull());
  }
}
