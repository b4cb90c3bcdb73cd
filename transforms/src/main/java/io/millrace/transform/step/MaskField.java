package io.millrace.transform.step;

import io.millrace.model.FieldType;
import io.millrace.transform.Option;
import io.millrace.transform.Options;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.TransformFailure;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Kafka's MaskField. A null stays null. */
record MaskField(List<String> fields, Optional<String> replacement) implements Step {
  MaskField(Options options) {
    this(options.get("fields").list(), options.find("replacement").map(Option::value));
  }

  @Override
  public Optional<Message> apply(Message message) {
    return Fields.replace(
        message,
        shape ->
            Fields.edit(
                Fields.struct(shape),
                fields,
                message,
                (name, field) -> mask(name, field, message)));
  }

  @Override
  public List<Mention> mentions() {
    return Fields.mentions("fields", fields);
  }

  private Shape mask(String name, Shape field, Message message) {
    if (field.isNull()) {
      return field;
    } else if (field instanceof Leaf leaf) {
      Object mask = maskOf(name, leaf.type());
      return leaf.with(
          leaf.type(), leaf.unit(), leaf.term().map("masked", value -> mask).concealing());
    } else if (field instanceof Shape.Struct struct
        && !message.schemas()
        && replacement.isEmpty()) {
      return struct.rebuilt(Map.of());
    }
    throw new TransformFailure(name + " has fields of its own, and cannot be masked");
  }

  private Object maskOf(String name, FieldType type) {
    if (type == FieldType.BYTES
        || (replacement.isPresent() && (type == FieldType.BOOLEAN || type.isTemporal()))) {
      throw new TransformFailure(
          "%s is %s, and cannot be masked%s"
              .formatted(name, type.label(), type == FieldType.BYTES ? "" : " with a replacement"));
    }
    return type.isTemporal()
        ? (Object) 0L
        : Cast.parse(name, replacement.orElse(type == FieldType.STRING ? "" : "0"), type);
  }
}
