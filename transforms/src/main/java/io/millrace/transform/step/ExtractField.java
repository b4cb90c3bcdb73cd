package io.millrace.transform.step;

import io.millrace.transform.Options;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.TransformFailure;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Kafka's ExtractField. */
record ExtractField(List<String> path) implements Step {
  private static final Pattern PART = Pattern.compile("\\G(?:`(.*?)(?<!\\\\)`|([^.]+))(?:\\.|$)");

  static ExtractField of(Options options) {
    String field = options.get("field").value();
    if (options.choice("field.syntax.version", "V1", "V2").equals("V1")) {
      return new ExtractField(List.of(field));
    }
    return new ExtractField(
        PART.matcher(field)
            .results()
            .map(
                part -> part.group(1) == null ? part.group(2) : part.group(1).replace("\\`.", "`."))
            .toList());
  }

  @Override
  public Optional<Message> apply(Message message) {
    return Fields.replace(
        message,
        shape -> {
          Shape found = shape;
          for (String name : path) {
            if (found.equals(Leaf.NOTHING)) {
              return found;
            } else if (!(found instanceof Shape.Struct struct)) {
              throw new TransformFailure("it looks for " + name + " in a single value");
            } else if (message.schemas() && struct.find(name).isEmpty()) {
              throw new TransformFailure("there is no field " + String.join(".", path));
            }
            found = found.find(name).orElse(Leaf.NOTHING);
          }
          return found;
        });
  }

  @Override
  public List<Mention> mentions() {
    return List.of(new Mention("field", false, path));
  }
}
