package io.millrace.transform;

import io.millrace.transform.shape.Change;
import io.millrace.transform.shape.Event;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Term;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One way through a chain, for one kind of record of one table.
 *
 * @param conditions what a row must meet to go this way; none unless a predicate depends on its
 *     values
 * @param published the record as Kafka would hold it, if it comes that far
 */
public record Branch(
    Event event,
    List<Guard> conditions,
    Message start,
    List<Stage> stages,
    @Nullable Message published,
    Fate fate) {

  /** A term, and the truth that it must have. */
  public record Guard(Term term, boolean expected) {
    public boolean holds(Change change) {
      return Objects.equals(term.evaluate(change), expected);
    }
  }

  /** A step that was applied. What it dropped or failed on is both before and after it. */
  public record Stage(Chain.Link link, Message before, Message after) {}

  /** How a branch ends. */
  public sealed interface Fate {}

  /** At the sink. */
  public record Arrives() implements Fate {}

  /** At its last stage. */
  public record Dropped() implements Fate {}

  /** In a topic that the sink does not read. */
  public record Unread() implements Fate {}

  /** At its last stage, where Connect's task would fail. */
  public record Fails(String reason) implements Fate {}

  public Message last() {
    return stages.isEmpty() ? start : lastStage().after;
  }

  public Stage lastStage() {
    return stages.get(stages.size() - 1);
  }

  /** Whether a sink writes a row for it. */
  public boolean writes() {
    return fate instanceof Arrives && last().hasValue();
  }

  Branch guarded(Term term, boolean expected) {
    return new Branch(
        event, append(conditions, new Guard(term, expected)), start, stages, published, fate);
  }

  Branch after(Chain.Link link, Message next, Fate nextFate) {
    return new Branch(
        event,
        conditions,
        start,
        append(stages, new Stage(link, last(), next)),
        published,
        nextFate);
  }

  Branch publish(Fate nextFate) {
    return new Branch(event, conditions, start, stages, last(), nextFate);
  }

  private static <T> List<T> append(List<T> list, T item) {
    return Stream.concat(list.stream(), Stream.of(item)).toList();
  }
}
