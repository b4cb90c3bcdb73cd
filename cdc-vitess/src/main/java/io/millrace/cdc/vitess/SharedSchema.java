package io.millrace.cdc.vitess;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.LayoutHistory;
import io.millrace.model.PipelineStop;
import io.millrace.model.TableLayout;
import io.millrace.model.ValueText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.flink.cdc.common.event.AddColumnEvent;
import org.apache.flink.cdc.common.event.AlterColumnTypeEvent;
import org.apache.flink.cdc.common.event.DropColumnEvent;
import org.apache.flink.cdc.common.event.RenameColumnEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The one schema that Flink CDC has for a table, whose shards apply a DDL at different moments. An
 * add, a rename and a widening apply with the first shard, and a drop with the last. It is part of
 * the saved state. No I/O.
 */
record SharedSchema(int generation, boolean dropped, List<String> key, List<Field> fields) {

  static SharedSchema first(TableLayout layout, int generation, TypeChoice types) {
    return new SharedSchema(0, false, layout.key(), List.of()).recopied(layout, generation, types);
  }

  /** For a table that starts out empty again, so that any change is safe. */
  SharedSchema recopied(TableLayout layout, int next, TypeChoice types) {
    if (!key.equals(layout.key())) {
      throw new PipelineStop(
          "key-changed",
          layout.table(),
          "The key of %s has changed from %s to %s, and Flink CDC has no event for that."
              .formatted(layout.table(), key, layout.key()),
          "drop the table in the sink, and start the pipeline without its saved state.");
    }
    // Flink CDC can change neither the order nor the defaults of the columns that it has.
    Map<String, Field> kept = new LinkedHashMap<>();
    fields.stream()
        .filter(field -> layout.columnNames().contains(field.name()))
        .forEach(field -> kept.put(field.name(), field));
    for (Column column : layout.columns()) {
      String fill = Optional.ofNullable(kept.get(column.name())).map(Field::fill).orElse(null);
      kept.put(
          column.name(),
          new Field(
              column.name(),
              List.of(),
              types.of(layout.table(), column),
              column.nullable(),
              false,
              fill));
    }
    return new SharedSchema(next, false, key, List.copyOf(kept.values()));
  }

  /**
   * Takes in one shard's layout, which may be ahead of this schema or behind it.
   *
   * @param goneEverywhere whether every shard has dropped a field
   */
  SharedSchema following(TableLayout layout, TypeChoice types, Predicate<Field> goneEverywhere) {
    List<Field> next = new ArrayList<>(fields);
    for (Column column : layout.columns()) {
      CdcType type = types.of(layout.table(), column);
      LayoutHistory.Fill fill = layout.history().added().get(column.name());
      Field own =
          new Field(
              column.name(),
              List.of(),
              type,
              column.nullable(),
              fill != null,
              fillText(fill, column, type));
      Optional<Field> known = fieldOf(column.name(), layout);
      if (known.isEmpty()) {
        next.add(own);
      } else {
        next.set(fields.indexOf(known.get()), merged(known.get(), own, layout.table()));
      }
    }
    next.removeIf(goneEverywhere);
    next.replaceAll(field -> field.isDroppedIn(layout) ? field.as(field.type(), true) : field);
    return new SharedSchema(generation, false, key, List.copyOf(next));
  }

  SharedSchema asDropped() {
    return new SharedSchema(generation, true, key, fields);
  }

  Schema toSchema() {
    return Schema.newBuilder()
        .setColumns(fields.stream().map(Field::toColumn).toList())
        .primaryKey(key)
        .build();
  }

  /** One event per column, so that Flink CDC can tell of each whether it has seen it before. */
  List<SchemaChangeEvent> changesTo(SharedSchema next, TableId table) {
    List<SchemaChangeEvent> events = new ArrayList<>();
    List<Field> gone = new ArrayList<>(fields);
    for (Field field : next.fields) {
      Field old = find(field::answersTo).orElse(null);
      if (old == null) {
        events.add(new AddColumnEvent(table, List.of(AddColumnEvent.last(field.toColumn()))));
        continue;
      }
      gone.remove(old);
      if (!old.name().equals(field.name())) {
        events.add(new RenameColumnEvent(table, Map.of(old.name(), field.name())));
      }
      if (!old.dataType().equals(field.dataType())) {
        events.add(new AlterColumnTypeEvent(table, Map.of(field.name(), field.dataType())));
      }
    }
    gone.forEach(field -> events.add(new DropColumnEvent(table, List.of(field.name()))));
    return events;
  }

  private Optional<Field> find(Predicate<String> name) {
    return fields.stream().filter(field -> name.test(field.name())).findFirst();
  }

  private Optional<Field> fieldOf(String column, TableLayout layout) {
    Optional<Field> found = fields.stream().filter(field -> field.answersTo(column)).findFirst();
    // Only the latest counts: an earlier generation may have given older names to other columns.
    List<String> former = layout.history().formerNamesOf(column);
    return found.isPresent() || former.isEmpty()
        ? found
        : find(former.get(former.size() - 1)::equals);
  }

  private static Field merged(Field known, Field own, String table) {
    boolean sameOldRows =
        known.added() == own.added() && (!own.added() || Objects.equals(known.fill(), own.fill()));
    CdcType wider = known.type().holds(own.type()) ? known.type() : own.type();
    if (!sameOldRows || !wider.holds(known.type())) {
      throw new PipelineStop(
          "incompatible-schema",
          table,
          "Column %s.%s cannot be both %s and %s. Its shards or its settings have changed in different ways."
              .formatted(
                  table,
                  own.name(),
                  known.toColumn().asSummaryString(),
                  own.toColumn().asSummaryString()),
          "give every shard the same table, and start the pipeline without its saved state.");
    }
    Field named = known.answersTo(own.name()) ? known : known.renamed(own.name());
    return named.as(wider, known.nullable() || own.nullable());
  }

  private static @Nullable String fillText(
      LayoutHistory.@Nullable Fill fill, Column column, CdcType type) {
    String text = fill == null ? null : fill.text();
    if (text == null
        || column.type().kind() != ColumnType.Kind.TIME
        || type.equals(CdcType.STRING)) {
      return text;
    }
    return Long.toString(ValueText.microsOfTime(text.getBytes(UTF_8), 0, text.length()));
  }
}
