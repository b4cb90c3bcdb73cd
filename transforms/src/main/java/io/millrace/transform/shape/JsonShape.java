package io.millrace.transform.shape;

import static java.util.stream.Collectors.joining;

import io.millrace.model.FieldType;
import io.millrace.model.Json;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Shape.Struct;
import java.util.List;

/** Turns a struct into one field that holds it as JSON. */
public final class JsonShape {
  private JsonShape() {}

  public static Leaf of(Struct struct) {
    List<Term> inputs = struct.leaves().map(Leaf::term).toList();
    Term term =
        struct.isNull()
            ? Term.Constant.NULL
            : new Term.Derived("its fields as JSON", inputs, change -> print(struct, change));
    return new Leaf(FieldType.STRING, Unit.NONE, struct.optional(), term);
  }

  private static String print(Shape shape, Change change) {
    if (shape instanceof Struct struct && !struct.isNull()) {
      return struct.fields().entrySet().stream()
          .map(field -> Json.write(field.getKey()) + ":" + print(field.getValue(), change))
          .collect(joining(",", "{", "}"));
    }
    Object value = shape instanceof Leaf leaf ? leaf.term().evaluate(change) : null;
    return value == null ? "null" : Json.write(value);
  }
}
