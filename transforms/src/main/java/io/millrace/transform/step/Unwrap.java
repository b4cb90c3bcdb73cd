package io.millrace.transform.step;

import io.millrace.model.FieldType;
import io.millrace.transform.DebeziumVersion;
import io.millrace.transform.Options;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Form;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Shape.Struct;
import io.millrace.transform.shape.TransformFailure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Debezium's ExtractNewRecordState, with the options of all its releases. */
final class Unwrap implements Step {
  static final String OPTIONS =
      "delete.tombstone.handling.mode delete.handling.mode drop.tombstones drop.deletes add.fields add.headers add.fields.prefix"
          + " add.headers.prefix add.source.fields operation.header route.by.field drop.fields.header.name drop.fields.from.key"
          + " drop.fields.keep.schema.compatible";
  private static final String MODE = "delete.tombstone.handling.mode";
  private static final List<String> OLD_OPTIONS =
      List.of("delete.handling.mode", "drop.tombstones", "drop.deletes");

  private enum Deletes {
    DROP,
    NULL_ROW,
    NULL_WITHOUT_SCHEMA,
    REWRITE
  }

  /** A field of the envelope, and the name that it is added under. */
  private record Added(List<String> path, String name) {}

  private final Options options;
  private final DebeziumVersion version;
  private final List<String> oldOptions;
  private final boolean honoursOld;
  private final Deletes deletes;
  private final boolean keepsTombstones;
  private final List<Added> fields = new ArrayList<>();
  private final List<Added> headers;

  Unwrap(Options options, DebeziumVersion version, boolean predecessor) {
    this.options = options;
    this.version = version;
    oldOptions = OLD_OPTIONS.stream().filter(key -> options.find(key).isPresent()).toList();
    // Whoever wrote the old options and names no version has most likely a release that reads them.
    honoursOld =
        options.find(MODE).isEmpty()
            && (predecessor
                || !version.atLeast(3, 2)
                || (!version.stated() && !oldOptions.isEmpty()));
    if (honoursOld) {
      String mode =
          options.choice(
              "delete.handling.mode",
              options.bool("drop.deletes", true) ? "drop" : "none",
              "drop",
              "rewrite",
              "none");
      deletes =
          mode.equals("drop")
              ? Deletes.DROP
              : mode.equals("none") ? Deletes.NULL_ROW : Deletes.REWRITE;
      keepsTombstones = !options.bool("drop.tombstones", true);
    } else {
      String mode =
          options.choice(
              MODE,
              "tombstone",
              "drop",
              "delete-to-tombstone",
              "rewrite",
              "rewrite-with-tombstone");
      deletes =
          switch (mode) {
            case "drop" -> Deletes.DROP;
            case "tombstone" -> Deletes.NULL_ROW;
            case "delete-to-tombstone" -> Deletes.NULL_WITHOUT_SCHEMA;
            default -> Deletes.REWRITE;
          };
      keepsTombstones = mode.equals("rewrite-with-tombstone");
    }
    fields.addAll(added(options, "add.fields"));
    options
        .list("add.source.fields")
        .forEach(name -> fields.add(new Added(List.of("source", name), "__" + name)));
    headers = new ArrayList<>(added(options, "add.headers"));
    if (options.bool("operation.header", false)) {
      headers.add(new Added(List.of("op"), "__debezium-operation"));
    }
  }

  @Override
  public Optional<Message> apply(Message message) {
    if (!message.hasValue()) {
      List<String> op =
          headers.stream()
              .filter(header -> header.path.get(header.path.size() - 1).equals("op"))
              .map(Added::name)
              .toList();
      return Optional.of(message.withHeaders(op, List.of())).filter(tombstone -> keepsTombstones);
    }
    if (!isEnvelope(message)) {
      return Optional.of(message);
    }
    Struct envelope = (Struct) message.value();
    List<String> names =
        headers.stream()
            .filter(header -> find(envelope, header).isPresent())
            .map(Added::name)
            .toList();
    Shape after = required(envelope, "after");
    boolean deleted = after.isNull();
    Shape row = deleted ? required(envelope, "before") : after;
    if (row.isNull() || (deleted && deletes == Deletes.DROP)) {
      return Optional.empty();
    }
    Struct struct = Fields.struct(row);
    Message routed = route(message.withHeaders(names, List.of()), struct);
    if (deleted && deletes != Deletes.REWRITE) {
      return Optional.of(routed.withValue(deletes == Deletes.NULL_ROW ? after : Leaf.NOTHING));
    }
    if (!(required(envelope, "op") instanceof Leaf op) || op.type() != FieldType.STRING) {
      throw new TransformFailure("it needs the envelope's op as text");
    }
    Map<String, Shape> value = new LinkedHashMap<>(struct.fields());
    if (deletes == Deletes.REWRITE) {
      Fields.add(value, "__deleted", Leaf.text(Boolean.toString(deleted)).asOptional(), message);
    }
    fields.forEach(
        field ->
            find(envelope, field)
                .ifPresent(found -> Fields.add(value, field.name, found.asOptional(), message)));
    return Optional.of(routed.withValue(struct.rebuilt(value)));
  }

  @Override
  public List<Mention> mentions() {
    return fields.stream().map(field -> new Mention("add.fields", false, field.path)).toList();
  }

  @Override
  public List<Remark> remarks(Message message) {
    List<Remark> remarks = new ArrayList<>();
    if (message.value() instanceof Struct struct && !isEnvelope(message)) {
      remarks.add(
          struct.form() == Form.ROW
              ? new Remark(
                  Remark.Kind.NO_EFFECT,
                  "gets rows and no envelopes, and passes them on as they are.",
                  "remove it, or what unwraps before it.")
              : new Remark(
                  Remark.Kind.NO_EFFECT,
                  "knows an envelope by its schema, which these records lack, and passes them on as they are.",
                  "move it to the source's transforms."));
    }
    String old = String.join("' and '", oldOptions);
    String fix = "use '" + MODE + "' alone.";
    if (!oldOptions.isEmpty() && !honoursOld) {
      String why = options.find(MODE).isPresent() ? "beside '" + MODE + "'" : "since Debezium 3.2";
      remarks.add(new Remark(Remark.Kind.NO_EFFECT, "ignores '" + old + "' " + why + ".", fix));
    } else if (!oldOptions.isEmpty() && !version.stated()) {
      remarks.add(
          new Remark(
              Remark.Kind.OUTDATED,
              "is taken to honour '" + old + "', which Debezium ignores since 3.2.",
              "name your version of Debezium, or " + fix));
    }
    return remarks;
  }

  /** It goes by the schema's name, which a flattened envelope keeps. */
  static boolean isEnvelope(Message message) {
    return message.schemas()
        && message.value() instanceof Struct struct
        && (struct.form() == Form.ENVELOPE || struct.form() == Form.FLATTENED);
  }

  private Message route(Message message, Struct row) {
    return options
        .find("route.by.field")
        .map(
            option -> {
              if (required(row, option.value()) instanceof Leaf leaf
                  && (leaf.type() == FieldType.STRING || leaf.isNull())) {
                return message.withTopic(Routers.topicFrom(leaf.term(), message.topic(), true));
              }
              throw new TransformFailure(option.value() + " is no text, and cannot name a topic");
            })
        .orElse(message);
  }

  /** A field that its struct lacks is looked for in the envelope itself. */
  private static Optional<Shape> find(Struct envelope, Added field) {
    if (field.path.size() == 1) {
      return envelope.find(field.path);
    }
    // Vitess's connector never sets it. Other readers see its schema's default, and this one does
    // not.
    if (field.path.equals(List.of("source", "snapshot"))
        && envelope.find(List.of("source", "vgtid")).isPresent()) {
      return envelope.find(field.path).map(Shape::asNull);
    }
    Shape struct = required(envelope, field.path.get(0));
    return envelope
        .find(field.path)
        .or(
            () ->
                envelope
                    .find(field.path.get(1))
                    .map(found -> struct.isNull() ? found.asNull() : found));
  }

  private static Shape required(Struct struct, String name) {
    return struct.find(name).orElseThrow(() -> new TransformFailure("there is no field " + name));
  }

  private static List<Added> added(Options options, String key) {
    String prefix =
        options.exact(key + ".prefix").map(option -> option.value().strip()).orElse("__");
    List<Added> added = new ArrayList<>();
    for (String entry : options.list(key)) {
      String[] parts = entry.split("\\s*:\\s*");
      if (parts.length > 2 || parts.length == 0 || parts[0].startsWith(".")) {
        throw options.get(key).invalid("must be written like op,source.ts_ms,table:name.");
      }
      List<String> typed = Stream.of(parts[0].split("\\.")).limit(2).toList();
      List<String> path =
          typed.size() == 2
              ? typed
              : switch (typed.get(0)) {
                case "op", "ts_ms", "ts_us", "ts_ns" -> typed;
                case "id", "total_order", "data_collection_order" ->
                    List.of("transaction", typed.get(0));
                default -> List.of("source", typed.get(0));
              };
      added.add(new Added(path, prefix + (parts.length == 2 ? parts[1] : String.join("_", typed))));
    }
    return added;
  }
}
