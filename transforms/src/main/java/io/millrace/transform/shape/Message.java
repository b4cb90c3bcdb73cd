package io.millrace.transform.shape;

import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * All records of one kind and table, at one point of a chain.
 *
 * @param topicStem the topic, or the last one that did not depend on a row or the clock
 * @param keySchemas whether the key has a schema
 * @param schemas whether the value has one; false after a converter that drops them
 * @param headers their names
 * @param consumed whether it has been through Kafka, and so has an offset and a timestamp
 */
public record Message(
    Term topic,
    String topicStem,
    Shape key,
    boolean keySchemas,
    Shape value,
    boolean schemas,
    Set<String> headers,
    boolean consumed) {

  public static Message of(String topic, Shape key, Shape value, Set<String> headers) {
    return new Message(new Term.Constant(topic), topic, key, true, value, true, headers, false);
  }

  public Optional<String> fixedTopic() {
    return topic instanceof Term.Constant ? Optional.of(topicStem) : Optional.empty();
  }

  /** Whether a sink has anything to write. */
  public boolean hasValue() {
    return !value.isNull();
  }

  public Message withTopic(Term next) {
    String stem =
        next instanceof Term.Constant constant ? String.valueOf(constant.value()) : topicStem;
    return new Message(next, stem, key, keySchemas, value, schemas, headers, consumed);
  }

  public Message withKey(Shape next, boolean withSchema) {
    return new Message(topic, topicStem, next, withSchema, value, schemas, headers, consumed);
  }

  public Message withValue(Shape next) {
    return withValue(next, schemas);
  }

  public Message withValue(Shape next, boolean withSchema) {
    return new Message(topic, topicStem, key, keySchemas, next, withSchema, headers, consumed);
  }

  /** With the key and the value in each other's place. */
  public Message swapped() {
    return withKey(value, schemas).withValue(key, keySchemas);
  }

  public Message withHeaders(Collection<String> added, Collection<String> removed) {
    Set<String> next = new TreeSet<>(headers);
    next.addAll(added);
    next.removeAll(removed);
    return new Message(topic, topicStem, key, keySchemas, value, schemas, next, consumed);
  }

  public Message asConsumed() {
    return new Message(topic, topicStem, key, keySchemas, value, schemas, headers, true);
  }
}
