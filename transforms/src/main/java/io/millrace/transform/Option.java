package io.millrace.transform;

import io.millrace.model.Place;
import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** One key of a Connect configuration, as it was typed, and its value. */
public record Option(String key, String value, Place place) implements Serializable {
  public InvalidOption invalid(String problem) {
    return new InvalidOption(place, "'" + key + "' " + problem);
  }

  public boolean is(String name) {
    return key.equalsIgnoreCase(name);
  }

  /** Values with commas between them. */
  public List<String> list() {
    return Stream.of(value.split(",")).map(String::strip).filter(item -> !item.isEmpty()).toList();
  }

  /**
   * Regular expressions with commas between them. A comma of their own is escaped, or in a count.
   */
  public List<String> expressions() {
    List<String> expressions =
        Stream.of(value.split("(?<!\\\\),(?!\\d*})"))
            .map(item -> item.strip().replace("\\,", ","))
            .filter(item -> !item.isEmpty())
            .toList();
    expressions.forEach(this::compile);
    return expressions;
  }

  public Pattern pattern() {
    return compile(value);
  }

  public Pattern compile(String expression) {
    try {
      return Pattern.compile(expression);
    } catch (PatternSyntaxException e) {
      String hint = expression.startsWith("*") ? " Write .* where a wildcard has *." : "";
      throw invalid(
          "has '%s', which is no regular expression: %s.%s"
              .formatted(expression, e.getDescription(), hint));
    }
  }

  /** One of these words, in any letter case. */
  public String choice(String... choices) {
    return Stream.of(choices)
        .filter(value::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                invalid(
                    "must be one of %s, not '%s'.".formatted(String.join(", ", choices), value)));
  }

  /** The value may be a secret. */
  @Override
  public String toString() {
    return key;
  }
}
