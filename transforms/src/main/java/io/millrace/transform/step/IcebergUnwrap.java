package io.millrace.transform.step;

import io.millrace.model.FieldType;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Form;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Shape.Struct;
import io.millrace.transform.shape.Term;
import io.millrace.transform.shape.TransformFailure;
import io.millrace.transform.shape.Unit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Iceberg's DebeziumTransform: the row, and a struct {@code _cdc}. */
record IcebergUnwrap(String targetPattern) implements Step {
  @Override
  public Optional<Message> apply(Message message) {
    if (!message.hasValue() || message.value() instanceof Shape.Unknown) {
      return Optional.of(message);
    }
    Struct envelope = Fields.struct(message.value());
    String op = constant(envelope, List.of("op"));
    Shape row = envelope.find(op.equals("d") ? "before" : "after").orElse(Leaf.NOTHING);
    if (!message.schemas() && !(row instanceof Struct)) {
      return Optional.empty();
    }
    Struct struct = Fields.struct(row);
    Map<String, Shape> fields = new LinkedHashMap<>(struct.fields());
    Fields.add(fields, "_cdc", metadata(envelope, op, message), message);
    return Optional.of(message.withValue(struct.rebuilt(fields)));
  }

  private Struct metadata(Struct envelope, String op, Message message) {
    String database =
        constant(
            envelope,
            List.of(
                "source",
                envelope.find(List.of("source", "schema")).isPresent() ? "schema" : "db"));
    String table = constant(envelope, List.of("source", "table"));
    Shape time = envelope.find("ts_ms").orElse(Leaf.NOTHING);
    if (message.schemas()) {
      if (!(time instanceof Leaf leaf) || leaf.type() != FieldType.INT64) {
        throw new TransformFailure("it needs the envelope's ts_ms");
      }
      time = new Leaf(FieldType.TIMESTAMP, Unit.MILLIS, false, leaf.term());
    }
    Map<String, Shape> cdc = new LinkedHashMap<>();
    cdc.put("op", Leaf.text(op.equals("d") ? "D" : op.equals("u") ? "U" : "I"));
    cdc.put("ts", time);
    cdc.put(
        "offset",
        Leaf.of(FieldType.INT64, message.consumed() ? Term.Meta.OFFSET : Term.Constant.NULL)
            .asOptional());
    cdc.put("source", Leaf.text(database + "." + table));
    cdc.put("target", Leaf.text(targetPattern.replace("{db}", database).replace("{table}", table)));
    if (message.schemas()
        ? message.keySchemas() && !message.key().equals(Leaf.NOTHING)
        : !(message.key() instanceof Leaf)) {
      cdc.put("key", KeySteps.keyAsField(message));
    }
    return Struct.of(Form.METADATA, cdc);
  }

  static String constant(Struct envelope, List<String> path) {
    if (envelope.find(path).orElse(Leaf.NOTHING) instanceof Leaf leaf
        && leaf.term() instanceof Term.Constant constant
        && constant.value() != null) {
      return constant.value().toString();
    }
    throw new TransformFailure("it needs an envelope, and there is no " + String.join(".", path));
  }
}
