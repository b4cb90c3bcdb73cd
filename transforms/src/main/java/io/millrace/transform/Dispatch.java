package io.millrace.transform;

import io.millrace.model.RowCursor;
import io.millrace.transform.shape.Change;
import io.millrace.transform.shape.Event;
import io.millrace.transform.shape.Term;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Says which branches a row takes. For one thread. */
public final class Dispatch<T> {
  private final List<Term> oldKey = new ArrayList<>();
  private final List<Term> newKey = new ArrayList<>();
  private final List<T> inserts;
  private final List<T> updates;
  private final List<T> deletes;
  private final List<T> keyChanges;

  /**
   * @param compile gives what the caller wants for a branch, or nothing to leave it out
   */
  public Dispatch(List<Branch> branches, Function<Branch, Optional<T>> compile) {
    Map<Event, List<T>> compiled = new EnumMap<>(Event.class);
    for (Branch branch : branches) {
      compile
          .apply(branch)
          .ifPresent(compiled.computeIfAbsent(branch.event(), event -> new ArrayList<>())::add);
      List<Term> key = branch.event() == Event.OLD_KEY ? oldKey : newKey;
      if ((branch.event() == Event.OLD_KEY || branch.event() == Event.NEW_KEY) && key.isEmpty()) {
        branch.start().key().leaves().forEach(leaf -> key.add(leaf.term()));
      }
    }
    inserts = of(compiled, Event.CREATE);
    updates = of(compiled, Event.UPDATE);
    deletes = of(compiled, Event.DELETE, Event.TOMBSTONE);
    keyChanges = of(compiled, Event.OLD_KEY, Event.OLD_KEY_TOMBSTONE, Event.NEW_KEY);
  }

  /** In the order of their records. The caller still tests each one's conditions. */
  public List<T> of(Change change) {
    return switch (change.cursor().operation()) {
      case COPY, INSERT -> inserts;
      case DELETE -> deletes;
      case UPDATE -> changesKey(change) ? keyChanges : updates;
    };
  }

  private boolean changesKey(Change change) {
    RowCursor cursor = change.cursor();
    for (int part = 0; part < oldKey.size(); part++) {
      boolean sameText =
          oldKey.get(part) instanceof Term.Cell cell
              && cursor.before().sameValue(cell.index(), cursor.after());
      if (!sameText
          && !Objects.deepEquals(
              oldKey.get(part).evaluate(change), newKey.get(part).evaluate(change))) {
        return true;
      }
    }
    return false;
  }

  private static <T> List<T> of(Map<Event, List<T>> compiled, Event... events) {
    return Stream.of(events)
        .flatMap(event -> compiled.getOrDefault(event, List.of()).stream())
        .toList();
  }
}
