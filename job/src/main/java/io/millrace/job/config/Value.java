package io.millrace.job.config;

import static java.util.stream.Collectors.joining;

import io.millrace.model.Names;
import io.millrace.model.Place;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A part of a YAML file that knows its line. Scalars are read as the text that was typed, so a
 * shard "-80", a column "no" or a password "007" stay what they are.
 *
 * @param name how errors call it
 */
record Value(Origin origin, Node node, String name) {

  private static final Pattern UNCLOSED = Pattern.compile("(?i)(?<!\\$)\\$\\{(env|file):[^}]*$");
  private static final Pattern DURATION = Pattern.compile("(?i)(\\d{1,9}) *(ms|s|m|min|h|d)");

  /** The file, and what fills its placeholders. */
  record Origin(String file, Placeholders placeholders) {}

  Place place() {
    return new Place(origin.file, node.getStartMark().getLine() + 1);
  }

  InvalidPipeline error(String message) {
    return new InvalidPipeline(place() + ": " + message);
  }

  /** Reports another class's objection at this line. */
  <T> T checked(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (IllegalArgumentException e) {
      throw error(
          name + ": " + String.valueOf(e.getMessage()).lines().findFirst().orElse("") + ".");
    }
  }

  boolean isScalar() {
    return node instanceof ScalarNode;
  }

  boolean isList() {
    return node instanceof SequenceNode;
  }

  /** Whether nothing follows the key. */
  boolean isBlank() {
    return node instanceof ScalarNode scalar && scalar.isPlain() && typed().isEmpty();
  }

  /** The text with its placeholders filled in, and nothing stripped. */
  String exactText() {
    return filled(false);
  }

  /**
   * The value of one of Connect's options, in which ${topic} is no placeholder, and a list has
   * commas.
   */
  String optionText() {
    return isList() ? list().stream().map(Value::optionText).collect(joining(",")) : filled(true);
  }

  /** Whether a check that needs no server has left a placeholder in it unfilled. */
  boolean isUnfilled() {
    return origin.placeholders.leavesUnfilled(typed());
  }

  private String filled(boolean keepsOthers) {
    if (UNCLOSED.matcher(typed()).find()) {
      throw error(
          name
              + " has a ${env: or ${file: with no closing }. Close it, or write $${ for a plain ${.");
    }
    try {
      return origin.placeholders.fill(typed(), keepsOthers);
    } catch (IllegalArgumentException e) {
      throw error(name + " " + e.getMessage());
    }
  }

  String text() {
    String text = exactText().strip();
    if (text.isEmpty()) {
      throw error(name + " is empty. Give it a value, or remove it.");
    }
    return text;
  }

  /** A list, or one value that stands for a list of one. */
  List<Value> list() {
    if (node instanceof SequenceNode list) {
      return list.getValue().stream().map(item -> new Value(origin, item, name)).toList();
    }
    if (!isScalar()) {
      throw error(name + " must be a list. Start each entry with '- '.");
    }
    return List.of(this);
  }

  List<String> texts() {
    return list().stream().map(Value::text).toList();
  }

  /** A mapping whose keys are the user's own names. */
  Map<Value, Value> entries() {
    if (!(node instanceof MappingNode mapping)) {
      throw error(name + " must hold indented 'key: value' lines.");
    }
    Map<Value, Value> entries = new LinkedHashMap<>();
    Map<String, Value> seen = new LinkedHashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      Value key = new Value(origin, entry.getKeyNode(), "a key of " + name);
      if (seen.put(key.text().toLowerCase(Locale.ROOT), key) != null) {
        throw key.error("'" + key.typed() + "' is given twice in " + name + ". Merge the two.");
      }
      entries.put(key, new Value(origin, entry.getValueNode(), "'" + key.typed().strip() + "'"));
    }
    return entries;
  }

  boolean bool() {
    return switch (text().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw error(name + " must be true or false, not '" + shown() + "'.");
    };
  }

  int number(int least, int most) {
    int number = text().matches("\\d{1,9}") ? Integer.parseInt(text()) : -1;
    if (number < least || number > most) {
      throw error("%s must be from %s to %s, not '%s'.".formatted(name, least, most, shown()));
    }
    return number;
  }

  Duration duration() {
    Matcher parts = DURATION.matcher(text());
    if (!parts.matches()) {
      throw error(name + " must be a time such as 500ms, 5s or 10m, not '" + shown() + "'.");
    }
    ChronoUnit unit =
        switch (parts.group(2).toLowerCase(Locale.ROOT)) {
          case "ms" -> ChronoUnit.MILLIS;
          case "s" -> ChronoUnit.SECONDS;
          case "h" -> ChronoUnit.HOURS;
          case "d" -> ChronoUnit.DAYS;
          default -> ChronoUnit.MINUTES;
        };
    Duration duration = Duration.of(Long.parseLong(parts.group(1)), unit);
    if (duration.toMillis() < 10 || duration.toDays() > 365) {
      throw error(name + " must be from 10ms to a year.");
    }
    return duration;
  }

  <E extends Enum<E>> E choice(Class<E> type) {
    List<String> choices =
        Arrays.stream(type.getEnumConstants())
            .map(choice -> choice.name().toLowerCase(Locale.ROOT).replace('_', '-'))
            .toList();
    int index = choices.indexOf(text().toLowerCase(Locale.ROOT).replace('_', '-'));
    if (index < 0) {
      throw error(
          "%s must be one of %s, not '%s'.%s"
              .formatted(
                  name, String.join(", ", choices), shown(), Names.suggestion(typed(), choices)));
    }
    return type.getEnumConstants()[index];
  }

  /** What the file says, which unlike {@link #text} can hold no secret from the environment. */
  String typed() {
    if (node instanceof ScalarNode scalar) {
      // YAML takes "!word" for a tag and "&word" for an anchor, and leaves them out of the value.
      if (!scalar.getTag().startsWith(Tag.PREFIX)
          || (scalar.getAnchor() != null && scalar.isPlain() && scalar.getValue().isEmpty())) {
        throw error(name + " starts with ! or &. Put it in quotes.");
      }
      return scalar.getValue();
    }
    throw error(name + " must be a single value. Put it in quotes if it starts with [ or {.");
  }

  /** A line that is indented too far joins the value above it, and may hold a password. */
  private String shown() {
    return node.getStartMark().getLine() == node.getEndMark().getLine()
        ? typed()
        : typed().split("\\s")[0] + " ...";
  }
}
