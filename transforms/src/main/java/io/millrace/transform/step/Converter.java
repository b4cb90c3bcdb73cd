package io.millrace.transform.step;

import io.millrace.model.FieldType;
import io.millrace.transform.StepSettings;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Shape.Struct;
import io.millrace.transform.shape.Term;
import io.millrace.transform.shape.TransformFailure;
import io.millrace.transform.shape.Unit;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/**
 * The way through Kafka, between the source's transforms and the sink's. JSON without schemas loses
 * every type that JSON lacks; all other converters keep them.
 */
public record Converter(boolean schemas, boolean numericDecimals) implements Step {
  public static final String JSON = "org.apache.kafka.connect.json.JsonConverter";

  public static boolean isOne(StepSettings step) {
    return step.simpleType()
        .toLowerCase(Locale.ROOT)
        .matches("(json|avro|protobuf|jsonschema|string|bytearray)converter");
  }

  static Converter of(StepSettings step) {
    String type = step.simpleType().toLowerCase(Locale.ROOT);
    boolean schemas =
        type.equals("jsonconverter")
            ? step.options().bool("schemas.enable", true)
            : !type.matches("(string|bytearray).*");
    return new Converter(
        schemas, step.options().choice("decimal.format", "base64", "numeric").equals("numeric"));
  }

  @Override
  public Optional<Message> apply(Message message) {
    if (!schemas && message.schemas() && !message.hasValue() && !message.value().optional()) {
      throw new TransformFailure("it gets a null that its schema does not allow");
    }
    Message consumed = message.asConsumed();
    return Optional.of(
        schemas
            ? consumed
            : consumed
                .withKey(asJson(message.key()), false)
                .withValue(asJson(message.value()), false));
  }

  private Shape asJson(Shape shape) {
    if (shape.isNull()) {
      return Leaf.NOTHING;
    } else if (shape instanceof Struct struct) {
      return struct.mapped((name, field) -> asJson(field));
    }
    return shape instanceof Leaf leaf ? asJson(leaf) : shape;
  }

  private Leaf asJson(Leaf leaf) {
    Term term = leaf.term();
    return switch (leaf.type()) {
      case DATE ->
          leaf.with(
              FieldType.INT64,
              leaf.unit(),
              term.map("as JSON", days -> (long) ((Long) days).intValue()));
      case INT8, INT16, INT32, TIME, TIMESTAMP -> leaf.with(FieldType.INT64, leaf.unit(), term);
      case FLOAT32 ->
          leaf.with(
              FieldType.FLOAT64,
              Unit.NONE,
              term.map(
                  "as JSON", real -> Double.valueOf(Float.toString(((Double) real).floatValue()))));
      case BYTES -> base64(leaf, bytes -> (byte[]) bytes);
      case DECIMAL ->
          numericDecimals
              ? leaf
              : base64(leaf, decimal -> ((BigDecimal) decimal).unscaledValue().toByteArray());
      default -> leaf;
    };
  }

  private static Leaf base64(Leaf leaf, Function<Object, byte[]> bytes) {
    return leaf.with(
        FieldType.STRING,
        Unit.BASE64,
        leaf.term()
            .map("in Base64", value -> Base64.getEncoder().encodeToString(bytes.apply(value))));
  }
}
