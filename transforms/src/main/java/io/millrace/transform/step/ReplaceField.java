package io.millrace.transform.step;

import io.millrace.transform.Options;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.TransformFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Kafka's ReplaceField. */
record ReplaceField(List<String> include, List<String> exclude, Map<String, String> renames)
    implements Step {
  ReplaceField(Options options) {
    this(
        options.list("include", "whitelist"),
        options.list("exclude", "blacklist"),
        Steps.pairs(options, "renames", "old:new"));
  }

  @Override
  public Optional<Message> apply(Message message) {
    return Fields.rebuild(
        message,
        struct -> {
          Map<String, Shape> fields = new LinkedHashMap<>();
          struct
              .fields()
              .forEach(
                  (name, field) -> {
                    if (!exclude.contains(name) && (include.isEmpty() || include.contains(name))) {
                      Fields.add(fields, renames.getOrDefault(name, name), field, message);
                    }
                  });
          if (message.schemas()) {
            // It finds a value by undoing the rename, even for a field that had its name all along.
            renames.forEach(
                (old, name) ->
                    fields.computeIfPresent(
                        name,
                        (same, kept) ->
                            struct
                                .find(old)
                                .filter(kept::equals)
                                .orElseThrow(
                                    () ->
                                        new TransformFailure(
                                            "it would fill "
                                                + name
                                                + " from "
                                                + old
                                                + ", which is not renamed to it here"))));
          }
          return struct.rebuilt(fields);
        });
  }

  @Override
  public List<Mention> mentions() {
    return Stream.of(
            Fields.mentions("include", include),
            Fields.mentions("exclude", exclude),
            Fields.mentions("renames", renames.keySet()))
        .flatMap(List::stream)
        .toList();
  }
}
