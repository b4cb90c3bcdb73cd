package io.millrace.transform.step;

import io.millrace.model.FieldType;
import io.millrace.transform.Options;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Shape.Struct;
import io.millrace.transform.shape.Term;
import io.millrace.transform.shape.TransformFailure;
import io.millrace.transform.shape.Unit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The transforms that come with Debezium's Vitess connector. Each needs schemas. */
final class VitessSteps {
  private VitessSteps() {}

  /** It removes leaves only. */
  record RemoveField(List<String> paths) implements Step {
    @Override
    public Optional<Message> apply(Message message) {
      return Fields.replace(message, value -> without(withSchema(value, message), ""));
    }

    @Override
    public List<Mention> mentions() {
      return mentionsOf(paths);
    }

    @Override
    public List<Remark> remarks(Message message) {
      return paths.stream()
          .filter(
              path ->
                  message.value().find(List.of(path.split("\\."))).orElse(Leaf.NOTHING)
                      instanceof Struct)
          .map(
              path ->
                  new Remark(
                      Remark.Kind.NO_EFFECT,
                      "removes single values only, and " + path + " is a struct.",
                      "name its fields one by one."))
          .toList();
    }

    private Struct without(Struct struct, String prefix) {
      Map<String, Shape> fields = new LinkedHashMap<>();
      struct
          .fields()
          .forEach(
              (name, field) -> {
                if (field instanceof Struct inner) {
                  fields.put(name, without(inner, prefix + name + "."));
                } else if (!paths.contains(prefix + name)) {
                  fields.put(name, field);
                }
              });
      return new Struct(struct.form(), fields, struct.optional(), struct.isNull());
    }
  }

  /** It overwrites text, a null included. */
  record ReplaceFieldValue(List<String> paths, String text) implements Step {
    @Override
    public Optional<Message> apply(Message message) {
      return Fields.replace(
          message,
          value -> {
            Struct struct = withSchema(value, message);
            for (String path : paths) {
              struct = replaced(struct, List.of(path.split("\\.")));
            }
            return struct;
          });
    }

    @Override
    public List<Mention> mentions() {
      return mentionsOf(paths);
    }

    private Struct replaced(Struct struct, List<String> path) {
      String first = path.get(0);
      if (path.size() > 1) {
        return struct.mapped(
            (name, field) ->
                name.equals(first) && field instanceof Struct inner && !inner.isNull()
                    ? replaced(inner, path.subList(1, path.size()))
                    : field);
      }
      if (!(struct.find(first).orElse(Leaf.NOTHING) instanceof Leaf leaf)
          || leaf.type() != FieldType.STRING) {
        throw new TransformFailure("there is no text field " + first);
      }
      return struct.mapped(
          (name, field) ->
              name.equals(first)
                  ? leaf.with(FieldType.STRING, Unit.NONE, new Term.Constant(text))
                  : field);
    }
  }

  /** A row's position here names its own shard anyway. */
  record UseLocalVgtid() implements Step {
    @Override
    public Optional<Message> apply(Message message) {
      if (message.schemas()
          && message.hasValue()
          && message.value().find("source").isPresent()
          && Stream.of("shard", "vgtid")
              .anyMatch(name -> message.value().find(List.of("source", name)).isEmpty())) {
        throw new TransformFailure("it needs source.shard and source.vgtid");
      }
      if (message.schemas()
          && message.value().find(List.of("source", "vgtid")).orElse(Leaf.NOTHING)
              instanceof Leaf leaf
          && !leaf.isNull()
          && leaf.term() instanceof Term.Constant) {
        throw new TransformFailure("source.vgtid has been overwritten");
      }
      return Optional.of(message);
    }
  }

  /** There are no transaction records for it to drop. */
  record FilterTransactionTopicRecords() implements Step {
    @Override
    public Optional<Message> apply(Message message) {
      return Optional.of(message);
    }

    @Override
    public List<Remark> remarks(Message message) {
      return message.key().equals(Leaf.NOTHING) || !message.schemas()
          ? List.of(
              new Remark(
                  Remark.Kind.FAILS_ON_CONNECT,
                  "needs a key with a schema, which these records lack.",
                  "put it under a predicate for the transaction topic."))
          : List.of();
    }
  }

  /** The real classes do not strip the spaces around a path. */
  static List<String> pathsOf(Options options) {
    return List.of(options.get("field_names").value().split(","));
  }

  private static List<Step.Mention> mentionsOf(List<String> paths) {
    return paths.stream()
        .map(path -> new Step.Mention("field_names", false, List.of(path.split("\\."))))
        .toList();
  }

  private static Struct withSchema(Shape value, Message message) {
    Struct struct = Fields.struct(value);
    if (!message.schemas()) {
      throw new TransformFailure("it needs schemas, which the converter has dropped");
    }
    return struct;
  }
}
