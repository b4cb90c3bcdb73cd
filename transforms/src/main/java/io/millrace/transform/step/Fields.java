package io.millrace.transform.step;

import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Shape.Struct;
import io.millrace.transform.shape.TransformFailure;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** What the transforms that work on a record's fields have in common. */
final class Fields {
  private Fields() {}

  /** Replaces the value. What is unknown stays so. */
  static Optional<Message> replace(Message message, UnaryOperator<Shape> function) {
    return Optional.of(
        message.value() instanceof Shape.Unknown
            ? message
            : message.withValue(function.apply(message.value())));
  }

  static Optional<Message> replaceKey(Message message, UnaryOperator<Shape> function) {
    return replace(message.swapped(), function).map(Message::swapped);
  }

  /** A null passes, and anything else must have fields. */
  static Optional<Message> rebuild(Message message, Function<Struct, Shape> function) {
    return replace(message, shape -> shape.isNull() ? shape : function.apply(struct(shape)));
  }

  static List<Step.Mention> mentions(String option, Collection<String> fields) {
    return fields.stream().map(field -> new Step.Mention(option, false, List.of(field))).toList();
  }

  static Struct struct(Shape shape) {
    if (shape instanceof Struct struct && !struct.isNull()) {
      return struct;
    }
    throw new TransformFailure(
        "it needs fields, and gets " + (shape.isNull() ? "a null" : "a single value"));
  }

  /** A schema refuses a name twice; a map keeps the later value. */
  static void add(Map<String, Shape> fields, String name, Shape field, Message message) {
    if (fields.put(name, field) != null && message.schemas()) {
      throw new TransformFailure("two fields would be called " + name);
    }
  }

  /** Changes the named fields. Without schemas, one that is missing is added as null. */
  static Struct edit(
      Struct struct,
      Collection<String> names,
      Message message,
      BiFunction<String, Shape, Shape> function) {
    Map<String, Shape> fields = new LinkedHashMap<>(struct.fields());
    for (String name : names) {
      if (fields.computeIfPresent(name, function) == null && !message.schemas()) {
        fields.put(name, Leaf.NOTHING);
      }
    }
    return new Struct(struct.form(), fields, struct.optional(), struct.isNull());
  }
}
