package io.millrace.transform.debezium;

import io.millrace.model.Column;
import io.millrace.model.FieldType;
import io.millrace.model.TableLayout;
import io.millrace.transform.Options;
import io.millrace.transform.shape.Event;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Form;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Shape.Struct;
import io.millrace.transform.shape.Term;
import io.millrace.transform.shape.Term.Meta;
import io.millrace.transform.shape.Unit;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The records that a connector emits for one table.
 *
 * @param captured the columns of the value; the key may have others
 */
record Envelope(
    Connector connector, ColumnFields fields, TableLayout layout, List<Column> captured) {

  Map<Event, Message> messages() {
    Options options = connector.options();
    List<String> skipped =
        options.list("skipped.operations").stream().map(op -> op.toLowerCase(Locale.ROOT)).toList();
    boolean tombstones = options.bool("tombstones.on.delete", true);
    boolean keyed = !connector.keyOf(layout).isEmpty();
    String topic = connector.topicOf(layout.keyspace(), layout.table());
    Struct before = row(false);
    Struct after = row(true);
    Map<Event, Message> messages = new EnumMap<>(Event.class);
    for (Event event : Event.values()) {
      boolean tombstone = event.op().isEmpty();
      Set<String> headers =
          switch (event) {
            case OLD_KEY, OLD_KEY_TOMBSTONE -> Set.of("__debezium.newkey");
            case NEW_KEY -> Set.of("__debezium.oldkey");
            default -> Set.of();
          };
      String change = !headers.isEmpty() ? "u" : tombstone ? "d" : event.op();
      if (skipped.contains(change)
          || (tombstone && !tombstones)
          || (!headers.isEmpty() && !keyed)) {
        continue;
      }
      Shape value =
          tombstone
              ? Leaf.NOTHING
              : !connector.emitsRows()
                  ? envelope(event, before, after)
                  : event.hasAfter() ? after : after.asNull();
      messages.put(event, Message.of(topic, key(event.hasAfter()), value, headers));
    }
    return messages;
  }

  private Shape key(boolean after) {
    Map<String, Shape> key = new LinkedHashMap<>();
    List<String> names = connector.keyOf(layout);
    for (int index = 0; index < layout.columns().size(); index++) {
      if (names.contains(layout.columns().get(index).name())) {
        key.put(layout.columns().get(index).name(), fields.of(layout, index, after));
      }
    }
    return key.isEmpty() ? Leaf.NOTHING : Struct.of(Form.ROW, key);
  }

  private Struct row(boolean after) {
    Map<String, Shape> row = new LinkedHashMap<>();
    Set<Column> wanted = Set.copyOf(captured);
    for (int index = 0; index < layout.columns().size(); index++) {
      Column column = layout.columns().get(index);
      if (wanted.contains(column)) {
        row.put(
            column.name(), fields.mapped(fields.of(layout, index, after), layout, column.name()));
      }
    }
    return Struct.of(Form.ROW, row).asOptional();
  }

  private Struct envelope(Event event, Struct before, Struct after) {
    Map<String, Shape> envelope = new LinkedHashMap<>();
    envelope.put("before", event.hasBefore() ? before : before.asNull());
    envelope.put("after", event.hasAfter() ? after : after.asNull());
    envelope.put("source", source());
    envelope.put("transaction", transaction());
    envelope.put("op", Leaf.text(event.op()));
    envelope.put("ts_ms", time(Unit.MILLIS, Meta.NOW_MILLIS).asOptional());
    addFinerTimes(envelope, Meta.NOW_MICROS, Meta.NOW_NANOS);
    return Struct.of(Form.ENVELOPE, envelope);
  }

  private Struct source() {
    Flavor flavor = connector.flavor();
    boolean vitess = flavor == Flavor.VITESS;
    Map<String, Shape> source = new LinkedHashMap<>();
    source.put("version", Leaf.text(connector.version().text()));
    source.put(
        "connector",
        Leaf.text(
            flavor == Flavor.POSTGRES ? "postgresql" : flavor.name().toLowerCase(Locale.ROOT)));
    source.put("name", Leaf.text(connector.prefix()));
    source.put("ts_ms", time(Unit.MILLIS, Meta.COMMIT_MILLIS));
    source.put("snapshot", Leaf.text("false").asOptional());
    source.put(
        "db",
        Leaf.text(vitess ? "" : connector.options().text("database.dbname", layout.keyspace())));
    source.put(
        "sequence",
        Leaf.of(FieldType.STRING, flavor == Flavor.POSTGRES ? Meta.FOREIGN : Term.Constant.NULL)
            .asOptional());
    addFinerTimes(source, Meta.COMMIT_MICROS, Meta.COMMIT_NANOS);
    flavor
        .sourceFields()
        .forEach(
            (name, type) ->
                source.put(
                    name,
                    Leaf.of(
                        type,
                        switch (name) {
                          case "keyspace", "schema" -> new Term.Constant(layout.keyspace());
                          case "table" -> new Term.Constant(layout.table());
                          case "shard" -> Meta.SHARD;
                          case "vgtid" -> Meta.VGTID;
                          default -> Meta.FOREIGN;
                        })));
    return Struct.of(Form.METADATA, source);
  }

  private Struct transaction() {
    boolean provided = connector.options().bool("provide.transaction.metadata", false);
    Map<String, Shape> block = new LinkedHashMap<>();
    block.put("id", Leaf.of(provided ? FieldType.OTHER : FieldType.STRING, Meta.FOREIGN));
    block.put("total_order", Leaf.of(provided ? FieldType.OTHER : FieldType.INT64, Meta.FOREIGN));
    block.put(
        "data_collection_order",
        Leaf.of(provided ? FieldType.OTHER : FieldType.INT64, Meta.FOREIGN));
    Struct transaction = Struct.of(Form.METADATA, block).asOptional();
    return provided ? transaction : transaction.asNull();
  }

  private void addFinerTimes(Map<String, Shape> struct, Meta micros, Meta nanos) {
    if (connector.version().atLeast(2, 6)) {
      struct.put("ts_us", time(Unit.MICROS, micros).asOptional());
      struct.put("ts_ns", time(Unit.NANOS, nanos).asOptional());
    }
  }

  private static Leaf time(Unit unit, Meta term) {
    return new Leaf(FieldType.INT64, unit, false, term);
  }
}
