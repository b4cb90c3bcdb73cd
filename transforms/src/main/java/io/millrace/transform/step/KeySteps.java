package io.millrace.transform.step;

import io.millrace.model.FieldType;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Form;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Shape.Struct;
import io.millrace.transform.shape.Term;
import io.millrace.transform.shape.TransformFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The transforms that move fields between key, value and headers. */
final class KeySteps {
  private KeySteps() {}

  /** Kafka's ValueToKey. */
  record ValueToKey(List<String> fields) implements Step {
    @Override
    public Optional<Message> apply(Message message) {
      if (message.value() instanceof Shape.Unknown) {
        return Optional.of(message.withKey(message.value(), message.schemas()));
      }
      Struct value = Fields.struct(message.value());
      Map<String, Shape> key = new LinkedHashMap<>();
      for (String name : fields) {
        if (message.schemas() && value.find(name).isEmpty()) {
          throw new TransformFailure("there is no field " + name);
        }
        Fields.add(key, name, value.find(name).orElse(Leaf.NOTHING), message);
      }
      return Optional.of(message.withKey(Struct.of(Form.ROW, key), message.schemas()));
    }

    @Override
    public List<Mention> mentions() {
      return Fields.mentions("fields", fields);
    }
  }

  /** ClickHouse's KeyToValue. */
  record KeyToValue(String field) implements Step {
    @Override
    public Optional<Message> apply(Message message) {
      return Fields.replace(
          message,
          shape -> {
            Struct value = Fields.struct(shape);
            Map<String, Shape> fields = new LinkedHashMap<>(value.fields());
            Fields.add(fields, field, keyAsField(message), message);
            return value.rebuilt(fields);
          });
    }
  }

  /** Kafka's HeaderFrom. */
  record HeaderFrom(List<String> fields, List<String> headers, boolean moves) implements Step {
    @Override
    public Optional<Message> apply(Message message) {
      return Fields.replace(
          message.withHeaders(headers, List.of()),
          shape -> {
            Struct struct = Fields.struct(shape);
            Map<String, Shape> kept = new LinkedHashMap<>(struct.fields());
            if (message.schemas() && !kept.keySet().containsAll(fields)) {
              throw new TransformFailure("one of the fields " + fields + " is missing");
            }
            kept.keySet().removeAll(fields);
            return moves ? struct.rebuilt(kept) : struct;
          });
    }

    @Override
    public List<Mention> mentions() {
      return Fields.mentions("fields", fields);
    }
  }

  static Shape keyAsField(Message message) {
    return message.key() instanceof Shape.Unknown
        ? Leaf.of(FieldType.OTHER, Term.Meta.FOREIGN)
        : message.key();
  }
}
