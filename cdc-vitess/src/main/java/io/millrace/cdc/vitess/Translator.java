package io.millrace.cdc.vitess;

import io.millrace.model.KeyRange;
import io.millrace.model.Origin;
import io.millrace.model.Rows;
import io.millrace.model.StreamEvent;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DropTableEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.event.TruncateTableEvent;

/** Turns the stream events of all shards into Flink CDC's events. No I/O. */
final class Translator {

  private final TypeChoice types;
  private final Map<String, SharedSchema> schemas = new TreeMap<>();
  private final Map<String, SharedSchema> earlier = new TreeMap<>();

  /** Per table that has been announced since the start, the layouts of its generation by shard. */
  private final Map<String, Map<String, StreamEvent.Layout>> layouts = new HashMap<>();

  private final Map<String, Map<String, RowMapper>> mappers = new HashMap<>();

  /**
   * Flink CDC saves its schemas a moment before a source does, so after a restore it may lack the
   * latest changes. They are therefore repeated, and it skips those that it has.
   *
   * @param earlier the schemas at the checkpoint before
   */
  record State(Map<String, SharedSchema> schemas, Map<String, SharedSchema> earlier) {
    static final State EMPTY = new State(Map.of(), Map.of());
  }

  Translator(TypeChoice types) {
    this.types = types;
  }

  void restore(State state) {
    schemas.putAll(state.schemas);
    earlier.putAll(state.earlier);
  }

  State snapshot() {
    State state = new State(Map.copyOf(schemas), Map.copyOf(earlier));
    layouts.keySet().forEach(table -> earlier.put(table, schemaOf(table)));
    return state;
  }

  void translate(StreamEvent event, Consumer<Event> out) {
    Origin origin = event.origin();
    SharedSchema known = schemas.get(origin.table());
    if (known != null && origin.generation() < known.generation()) {
      return;
    }
    if (event instanceof Rows rows) {
      mappers
          .computeIfAbsent(origin.table(), table -> new HashMap<>())
          .computeIfAbsent(
              origin.shard(),
              shard -> new RowMapper(idOf(origin), origin.layout(), schemaOf(origin.table())))
          .map(rows, out);
    } else if (event instanceof StreamEvent.Layout layout) {
      mappers.remove(origin.table());
      if (!origin.layout().isDropped()) {
        follow(layout, out);
      } else if (known != null && !known.dropped()) {
        announce(origin, out);
        out.accept(new DropTableEvent(idOf(origin)));
        schemas.put(origin.table(), known.asDropped());
      }
    }
  }

  private void follow(StreamEvent.Layout event, Consumer<Event> out) {
    Origin origin = event.origin();
    // It belongs to no generation, so that a first copy empties the table as any other does.
    schemas.computeIfAbsent(origin.table(), table -> SharedSchema.first(origin.layout(), 0, types));
    SharedSchema known = schemaOf(origin.table());
    Map<String, StreamEvent.Layout> shards = announce(origin, out);
    SharedSchema next;
    if (origin.generation() > known.generation()) {
      next = known.recopied(origin.layout(), origin.generation(), types);
      shards.clear();
      shards.put(origin.shard(), event);
      if (event.copies()) {
        out.accept(new TruncateTableEvent(idOf(origin)));
      }
    } else {
      shards.put(origin.shard(), event);
      next = known.following(origin.layout(), types, field -> isGoneFrom(shards.values(), field));
    }
    known.changesTo(next, idOf(origin)).forEach(out);
    schemas.put(origin.table(), next);
  }

  /** Flink CDC's operators keep no schemas, so each start tells them again. */
  private Map<String, StreamEvent.Layout> announce(Origin origin, Consumer<Event> out) {
    return layouts.computeIfAbsent(
        origin.table(),
        table -> {
          SharedSchema known = schemaOf(table);
          SharedSchema before = earlier.getOrDefault(table, known);
          out.accept(new CreateTableEvent(idOf(origin), before.toSchema()));
          before.changesTo(known, idOf(origin)).forEach(out);
          return new HashMap<>();
        });
  }

  private static boolean isGoneFrom(Collection<StreamEvent.Layout> shards, Field field) {
    return KeyRange.coverEverything(
        shards.stream()
            .filter(shard -> field.isDroppedIn(shard.origin().layout()))
            .map(StreamEvent.Layout::range)
            .toList());
  }

  private SharedSchema schemaOf(String table) {
    return Objects.requireNonNull(schemas.get(table), table);
  }

  private static TableId idOf(Origin origin) {
    return TableId.tableId(origin.layout().keyspace(), origin.table());
  }
}
