package io.millrace.transform.step;

import io.millrace.model.FieldType;
import io.millrace.transform.InvalidOption;
import io.millrace.transform.Option;
import io.millrace.transform.Options;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Term;
import io.millrace.transform.shape.TransformFailure;
import io.millrace.transform.shape.Unit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Kafka's InsertField. With no Kafka, every record is in partition 0. */
record InsertField(Options options) implements Step {
  static final List<String> KINDS = List.of("topic", "partition", "offset", "timestamp", "static");

  InsertField {
    if (KINDS.stream().allMatch(kind -> options.find(kind + ".field").isEmpty())) {
      throw new InvalidOption(
          options.place(), "InsertField has no field to insert. Add one, such as 'static.field'.");
    }
    if (options.find("static.field").isPresent() && options.exact("static.value").isEmpty()) {
      throw options.get("static.field").invalid("needs a 'static.value'.");
    }
  }

  @Override
  public Optional<Message> apply(Message message) {
    return Fields.rebuild(
        message,
        struct -> {
          Map<String, Shape> fields = new LinkedHashMap<>(struct.fields());
          for (String kind : KINDS) {
            options
                .find(kind + ".field")
                .map(Option::value)
                .ifPresent(
                    spec -> {
                      Leaf leaf = leafOf(kind, message);
                      if (message.schemas() || !leaf.isNull()) {
                        Fields.add(
                            fields,
                            spec.replaceFirst("[!?]$", ""),
                            spec.endsWith("!") ? leaf : leaf.asOptional(),
                            message);
                      }
                    });
          }
          return struct.rebuilt(fields);
        });
  }

  @Override
  public List<Remark> remarks(Message message) {
    return Stream.of("partition.field", "timestamp.field")
        .filter(key -> !message.consumed() && options.find(key).isPresent())
        .map(
            key ->
                new Remark(
                    Remark.Kind.NO_EFFECT,
                    "always gives null for '" + key + "', which a record gets only in Kafka.",
                    "move it to the sink's transforms."))
        .toList();
  }

  private Leaf leafOf(String kind, Message message) {
    Leaf leaf =
        switch (kind) {
          case "topic" -> Leaf.of(FieldType.STRING, message.topic());
          case "partition" -> Leaf.of(FieldType.INT32, new Term.Constant(0L));
          case "offset" -> Leaf.of(FieldType.INT64, Term.Meta.OFFSET);
          case "timestamp" ->
              new Leaf(
                  message.schemas() ? FieldType.TIMESTAMP : FieldType.INT64,
                  Unit.MILLIS,
                  false,
                  Term.Meta.NOW_MILLIS);
          default -> Leaf.text(options.text("static.value", ""));
        };
    if (!message.consumed() && kind.equals("offset")) {
      throw new TransformFailure("a record has no offset before it is in Kafka");
    }
    return message.consumed() || kind.equals("topic") || kind.equals("static")
        ? leaf
        : leaf.asNull();
  }
}
