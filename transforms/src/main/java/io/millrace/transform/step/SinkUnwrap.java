package io.millrace.transform.step;

import io.millrace.model.FieldType;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Shape.Struct;
import io.millrace.transform.shape.Term;
import io.millrace.transform.shape.Unit;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What ClickHouse's sink connector does under {@code debeziumCDCEnabled}. */
record SinkUnwrap() implements Step {
  @Override
  public Optional<Message> apply(Message message) {
    if (!unwraps(message)) {
      return Optional.of(message);
    }
    Struct envelope = (Struct) message.value();
    boolean deleted = IcebergUnwrap.constant(envelope, List.of("op")).equals("d");
    Struct row = Fields.struct(envelope.find(deleted ? "before" : "after").orElse(Leaf.NOTHING));
    Map<String, Shape> fields =
        new LinkedHashMap<>(row.mapped((name, field) -> hexIfBytes(field)).fields());
    fields.put(
        "_version",
        Leaf.of(
            FieldType.INT64, hasPosition(envelope) ? Term.Meta.FOREIGN : new Term.Constant(0L)));
    fields.put("is_deleted", Leaf.of(FieldType.INT8, new Term.Constant(deleted ? 1L : 0L)));
    return Optional.of(message.withValue(row.rebuilt(fields)));
  }

  @Override
  public List<Remark> remarks(Message message) {
    if (message.value() instanceof Struct struct && !unwraps(message)) {
      return List.of(
          new Remark(
              Remark.Kind.NO_EFFECT,
              "unwraps only envelopes that have their schemas, and gets "
                  + (message.schemas() ? "a " + struct.form().label() : "none")
                  + ".",
              "remove the option, or send envelopes with schemas."));
    }
    return message.value() instanceof Struct envelope && !hasPosition(envelope)
        ? List.of(
            new Remark(
                Remark.Kind.NO_EFFECT,
                "finds no position in Vitess's records, so _version is always 0 and the last insert wins.",
                "unwrap with ExtractNewRecordState, and take ts_ns as the version."))
        : List.of();
  }

  private static boolean unwraps(Message message) {
    return message.schemas()
        && message.hasValue()
        && message.value() instanceof Struct struct
        && struct.form() == Shape.Form.ENVELOPE;
  }

  private static boolean hasPosition(Struct envelope) {
    return Stream.of("lsn", "pos")
        .anyMatch(name -> envelope.find(List.of("source", name)).isPresent());
  }

  private static Shape hexIfBytes(Shape field) {
    return field instanceof Leaf leaf && leaf.type() == FieldType.BYTES
        ? leaf.with(
            FieldType.STRING,
            Unit.HEX,
            leaf.term().map("as hex", bytes -> HexFormat.of().formatHex((byte[]) bytes)))
        : field;
  }
}
