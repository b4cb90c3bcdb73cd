package io.millrace.check.schema;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the keys that an expression takes out of JSON or a tuple. */
final class JsonKeys {
  private static final Pattern FUNCTION =
      Pattern.compile("(?i)\\b(JSON\\w+|simpleJSON\\w+|visitParam\\w+|tupleElement)\\s*\\(");
  private static final Pattern ARGUMENT = Pattern.compile(",\\s*'([^']*)'");

  private JsonKeys() {}

  static List<String> in(String expression) {
    if (!FUNCTION.matcher(expression).find()) {
      return List.of();
    }
    return ARGUMENT
        .matcher(expression)
        .results()
        .map(argument -> argument.group(1))
        .flatMap(
            text ->
                text.startsWith("$.")
                    ? Stream.of(text.replace("\"", "").split("\\."))
                    : Stream.of(text))
        .toList();
  }
}
