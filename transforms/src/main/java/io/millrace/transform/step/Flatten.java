package io.millrace.transform.step;

import io.millrace.transform.Options;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Form;
import io.millrace.transform.shape.Shape.Struct;
import io.millrace.transform.shape.TransformFailure;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Kafka's Flatten. */
record Flatten(String delimiter) implements Step {
  Flatten(Options options) {
    this(options.exact("delimiter").map(option -> option.value().strip()).orElse("."));
  }

  @Override
  public Optional<Message> apply(Message message) {
    return Fields.rebuild(
        message,
        struct -> {
          Map<String, Shape> fields = new LinkedHashMap<>();
          collect(struct, "", struct.optional(), fields, message);
          Form form =
              switch (struct.form()) {
                case ENVELOPE -> Form.FLATTENED;
                case NESTED -> Form.NESTED_FLATTENED;
                default -> struct.form();
              };
          return Struct.of(form, fields);
        });
  }

  private void collect(
      Struct struct, String prefix, boolean optional, Map<String, Shape> into, Message message) {
    struct
        .fields()
        .forEach(
            (name, field) -> {
              String path = prefix.isEmpty() ? name : prefix + delimiter + name;
              if (field instanceof Struct inner) {
                collect(inner, path, optional || inner.optional(), into, message);
              } else if (!message.schemas()
                  && !field.isNull()
                  && field instanceof Shape.Leaf leaf
                  && leaf.type().isTemporal()) {
                throw new TransformFailure(
                    "without schemas it cannot take the converted time in " + path);
              } else {
                Fields.add(into, path, optional ? field.asOptional() : field, message);
              }
            });
  }
}
