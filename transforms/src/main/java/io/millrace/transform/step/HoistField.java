package io.millrace.transform.step;

import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Form;
import io.millrace.transform.shape.Shape.Struct;
import io.millrace.transform.shape.TransformFailure;
import java.util.Map;
import java.util.Optional;

/** Kafka's HoistField. Even a null gets a struct around it. */
record HoistField(String field) implements Step {
  @Override
  public Optional<Message> apply(Message message) {
    // Around a null with no schema it puts a map, which has none either.
    return Fields.replace(
        message.withValue(
            message.value(), message.schemas() && !message.value().equals(Shape.Leaf.NOTHING)),
        shape -> {
          if (shape.isNull() && !shape.optional() && message.schemas()) {
            throw new TransformFailure("it gets a null that its schema does not allow");
          }
          return Struct.of(Form.NESTED, Map.of(field, shape));
        });
  }
}
