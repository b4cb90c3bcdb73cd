package io.millrace.transform.step;

import io.millrace.transform.Options;
import io.millrace.transform.StepSettings;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Term;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** A predicate: for a kind of record, a term that is true where it holds. */
public interface Condition {
  Condition ALWAYS = message -> new Term.Constant(true);

  /** Of a class that is not modelled, so both outcomes are possible. */
  Condition UNKNOWN = message -> Term.Meta.FOREIGN;

  Term test(Message message);

  static Condition of(StepSettings predicate) {
    Options options = predicate.options();
    return switch (predicate.simpleType().toLowerCase(Locale.ROOT)) {
      case "topicnamematches" -> onTopic(options.get("pattern").pattern().asMatchPredicate());
      case "hasheaderkey" -> {
        String name = options.get("name").value();
        yield message -> new Term.Constant(message.headers().contains(name));
      }
      case "recordistombstone" -> Condition::isTombstone;
      default -> UNKNOWN;
    };
  }

  static Condition onTopic(Predicate<String> test) {
    return message -> message.topic().map("matched", topic -> test.test((String) topic));
  }

  private static Term isTombstone(Message message) {
    if (message.value() instanceof Shape.Leaf leaf && !(leaf.term() instanceof Term.Constant)) {
      return new Term.Derived(
          leaf.term().describe() + " is null",
          List.of(leaf.term()),
          change -> leaf.term().evaluate(change) == null);
    }
    return new Term.Constant(!message.hasValue());
  }
}
