package io.millrace.transform.step;

import io.millrace.model.FieldType;
import io.millrace.transform.Options;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Shape.Struct;
import io.millrace.transform.shape.Term;
import io.millrace.transform.shape.TransformFailure;
import java.text.SimpleDateFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The transforms that change a record's topic. */
final class Routers {
  private Routers() {}

  /** Kafka's RegexRouter, and Confluent's TopicRegexRouter. */
  record RegexRouter(Pattern regex, String replacement) implements Step {
    static RegexRouter of(Options options, String regexKey, String replacementKey) {
      String replacement =
          options
              .exact(replacementKey)
              .orElseGet(() -> options.get(replacementKey))
              .value()
              .strip();
      return new RegexRouter(options.get(regexKey).pattern(), replacement);
    }

    @Override
    public Optional<Message> apply(Message message) {
      return Optional.of(message.withTopic(replace(message.topic())));
    }

    Term replace(Term topic) {
      return topic.map(
          "rerouted",
          name -> {
            Matcher matcher = regex.matcher((String) name);
            try {
              return matcher.matches() ? matcher.replaceFirst(replacement) : name;
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
              throw new TransformFailure(
                  "its replacement '"
                      + replacement
                      + "' does not fit its expression: "
                      + e.getMessage());
            }
          });
    }
  }

  /** Debezium's ByLogicalTableRouter, and its successor. It adds the old topic to the key. */
  record LogicalRouter(
      RegexRouter router, Optional<String> keyField, Optional<RegexRouter> keyValue)
      implements Step {
    static LogicalRouter of(Options options, String usualField) {
      return new LogicalRouter(
          RegexRouter.of(options, "topic.regex", "topic.replacement"),
          Optional.of(options.text("key.field.name", usualField))
              .filter(name -> options.bool("key.enforce.uniqueness", true)),
          options
              .find("key.field.regex")
              .map(given -> RegexRouter.of(options, "key.field.regex", "key.field.replacement")));
    }

    @Override
    public Optional<Message> apply(Message message) {
      Message routed = message.withTopic(router.replace(message.topic()));
      if (message
          .fixedTopic()
          .filter(topic -> !router.regex.matcher(topic).matches())
          .isPresent()) {
        return Optional.of(message);
      } else if (message.fixedTopic().isEmpty()) {
        return Optional.of(routed.withKey(new Shape.Unknown(), message.keySchemas()));
      }
      return Fields.replaceKey(
          routed,
          key -> {
            if (key.isNull()) {
              return Leaf.NOTHING;
            } else if (!message.keySchemas()) {
              throw new TransformFailure("it needs a key with a schema");
            }
            Struct struct = Fields.struct(key);
            Map<String, Shape> fields = new LinkedHashMap<>(struct.fields());
            Term origin =
                keyValue.map(rule -> rule.replace(message.topic())).orElse(message.topic());
            keyField.ifPresent(
                name -> Fields.add(fields, name, Leaf.of(FieldType.STRING, origin), message));
            return new Struct(struct.form(), fields, struct.optional(), false);
          });
    }

    /** It goes by the schema's name, and takes what has an envelope's for one. */
    @Override
    public List<Remark> remarks(Message message) {
      boolean routes = message.fixedTopic().filter(router.regex.asMatchPredicate()).isPresent();
      return routes
              && Unwrap.isEnvelope(message)
              && message.hasValue()
              && !(message.value().find("before").orElse(Leaf.NOTHING) instanceof Struct)
          ? List.of(
              new Remark(
                  Remark.Kind.FAILS_ON_CONNECT,
                  "needs the envelope's 'before', which an earlier transform has taken away.",
                  "move it to the start of the chain."))
          : List.of();
    }
  }

  /** Kafka's TimestampRouter. */
  record TimestampRouter(String topicFormat, String pattern) implements Step {
    static TimestampRouter of(Options options) {
      options.find("timestamp.format").ifPresent(TimestampConverter::check);
      return new TimestampRouter(
          options.text("topic.format", "${topic}-${timestamp}"),
          options.text("timestamp.format", "yyyyMMdd"));
    }

    @Override
    public Optional<Message> apply(Message message) {
      Term named =
          message
              .topic()
              .map("formatted", topic -> topicFormat.replace("${topic}", (String) topic));
      if (!topicFormat.contains("${timestamp}")) {
        return Optional.of(message.withTopic(named));
      }
      SimpleDateFormat format = TimestampConverter.formatOf(pattern);
      return Optional.of(
          message.withTopic(
              new Term.Derived(
                  named.describe() + " with the record's time",
                  List.of(named, Term.Meta.NOW_MILLIS),
                  change ->
                      String.valueOf(named.evaluate(change))
                          .replace(
                              "${timestamp}",
                              format.format(Term.Meta.NOW_MILLIS.evaluate(change))))));
    }

    @Override
    public List<Remark> remarks(Message message) {
      return message.consumed()
          ? List.of()
          : List.of(
              new Remark(
                  Remark.Kind.FAILS_ON_CONNECT,
                  "needs a timestamp, which a record gets only in Kafka.",
                  "move it to the sink's transforms."));
    }
  }

  /** ClickHouse's ExtractTopic. */
  record ExtractTopic(Optional<String> field, boolean skipsMissing) implements Step {
    @Override
    public Optional<Message> apply(Message message) {
      Shape whole = message.value();
      if (whole instanceof Shape.Unknown) {
        return Optional.of(message.withTopic(Term.Meta.FOREIGN));
      }
      Shape named =
          field.map(name -> Fields.struct(whole).find(name).orElse(Leaf.NOTHING)).orElse(whole);
      if (!(named instanceof Leaf leaf) || (named.isNull() && !skipsMissing)) {
        throw new TransformFailure("it finds no single value to name the topic by");
      }
      return Optional.of(message.withTopic(topicFrom(leaf.term(), message.topic(), skipsMissing)));
    }

    @Override
    public List<Mention> mentions() {
      return Fields.mentions("field.name", field.stream().toList());
    }
  }

  /**
   * @param keepsTopic whether a value that is null or blank leaves the topic as it is
   */
  static Term topicFrom(Term value, Term topic, boolean keepsTopic) {
    if (value instanceof Term.Constant constant) {
      return constant.value() == null || constant.value().toString().isBlank()
          ? topic
          : value.map("as text", Object::toString);
    }
    return new Term.Derived(
        value.describe(),
        List.of(value, topic),
        change -> {
          Object name = value.evaluate(change);
          if (name != null && !name.toString().isBlank()) {
            return name.toString();
          } else if (keepsTopic) {
            return topic.evaluate(change);
          }
          throw new TransformFailure(value.describe() + " is empty, and cannot name a topic");
        });
  }
}
