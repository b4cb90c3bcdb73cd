package io.millrace.job.config;

import static java.util.stream.Collectors.joining;

import io.millrace.model.Place;
import io.millrace.transform.DebeziumVersion;
import io.millrace.transform.Option;
import io.millrace.transform.Options;
import io.millrace.transform.debezium.Flavor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Reads a connector's configuration from JSON, YAML or properties, in any of the wrappers that it
 * comes in.
 */
public final class ConnectorFile {
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_DEPTH = 12;
  private static final int MAX_OPTIONS = 20_000;

  /** REST's bodies and answers, and Strimzi's resource. */
  private static final Pattern WRAPPER =
      Pattern.compile("(?i)(config|spec\\.config|(?:.+\\.)?info\\.config)\\.");

  private ConnectorFile() {}

  /** Of a file with several connectors, the one that is a Debezium source. */
  public static Options readSource(Path file) {
    Options source = read(file, true);
    if (source.find("connector.class").isEmpty()) {
      throw new InvalidPipeline(
          file
              + (source.find("source.keyspace").isPresent()
                  ? ": this is a pipeline file. Name it without --connector."
                  : ": there is no 'connector.class'. Name the file of a Debezium source connector."));
    }
    return source;
  }

  public static Options readSink(Path file) {
    Options sink = read(file, false);
    if (isSource(sink)) {
      throw new InvalidPipeline(file + ": this is a source connector. Name it with --connector.");
    } else if (sink.find(
            "connector.class", "topics", "topics.regex", "topic2TableMap", "transforms")
        .isEmpty()) {
      throw new InvalidPipeline(
          file
              + ": there is no 'connector.class' and no 'topics'. Name the file of a sink connector.");
    }
    return sink;
  }

  /** The keys of a pipeline file, with the names of nested ones joined by dots. */
  public static Options readFlat(Path file) {
    Place start = new Place(file.toString(), 1);
    List<Option> options = new ArrayList<>();
    YamlFile.parseAll(textOf(file), file.toString())
        .forEach(root -> flatten(root, "", start, 0, options));
    return new Options(start, options);
  }

  /** What --debezium-version says, if anything. */
  public static DebeziumVersion versionOf(@Nullable String typed) {
    try {
      return typed == null ? DebeziumVersion.ASSUMED : DebeziumVersion.parse(typed.strip());
    } catch (IllegalArgumentException e) {
      throw new InvalidPipeline("--debezium-version: " + e.getMessage() + ".");
    }
  }

  public static String textOf(Path file) {
    return TextFile.read(file, MAX_BYTES, "a connector's file");
  }

  private static Options read(Path file, boolean source) {
    String text = textOf(file);
    String name = file.toString();
    Place start = new Place(name, 1);
    List<List<Option>> documents = new ArrayList<>();
    boolean yaml =
        name.matches("(?i).*\\.ya?ml")
            || (!name.matches("(?i).*\\.properties")
                && !Pattern.compile("(?m)^\\s*[\\w.-]+\\s*=").matcher(text).find());
    if (LooseJson.looksLikeIt(text) || yaml) {
      for (Node root :
          LooseJson.looksLikeIt(text)
              ? LooseJson.parseAll(text, name)
              : YamlFile.parseAll(text, name)) {
        for (Node document : root instanceof SequenceNode list ? list.getValue() : List.of(root)) {
          List<Option> options = new ArrayList<>();
          flatten(document, "", start, 0, options);
          documents.add(options);
        }
      }
    } else {
      documents.add(PropertiesFile.read(text, name));
    }
    List<Options> all =
        documents.stream().map(options -> new Options(start, unwrapped(options))).toList();
    List<Options> fitting =
        all.stream()
            .filter(
                options ->
                    options.find("connector.class").isPresent() && isSource(options) == source)
            .toList();
    if (fitting.size() > 1) {
      throw new InvalidPipeline(
          file
              + ": it has "
              + fitting.size()
              + (source ? " source" : " sink")
              + " connectors. Give each a file of its own.");
    }
    return Stream.concat(fitting.stream(), all.stream()).findFirst().orElse(Options.none(start));
  }

  private static boolean isSource(Options options) {
    return Flavor.of(options.text("connector.class", "")).isPresent();
  }

  private static void flatten(Node node, String key, Place place, int depth, List<Option> into) {
    if (depth > MAX_DEPTH || into.size() > MAX_OPTIONS) {
      throw new InvalidPipeline(
          place
              + ": a connector may have at most "
              + MAX_OPTIONS
              + " options, nested "
              + MAX_DEPTH
              + " deep.");
    }
    if (node instanceof MappingNode mapping) {
      mapping
          .getValue()
          .forEach(
              entry ->
                  flatten(
                      entry.getValueNode(),
                      (key.isEmpty() ? "" : key + ".") + textOf(entry.getKeyNode()).strip(),
                      place.at(entry.getKeyNode().getStartMark().getLine() + 1),
                      depth + 1,
                      into));
    } else {
      into.add(
          new Option(
              key,
              node instanceof SequenceNode list
                  ? list.getValue().stream().map(ConnectorFile::textOf).collect(joining(","))
                  : textOf(node),
              place));
    }
  }

  private static String textOf(Node node) {
    return node instanceof ScalarNode scalar && !scalar.getTag().equals(Tag.NULL)
        ? scalar.getValue()
        : "";
  }

  private static List<Option> unwrapped(List<Option> options) {
    boolean wrapped =
        options.stream().noneMatch(option -> option.is("connector.class"))
            && options.stream()
                .anyMatch(
                    option -> WRAPPER.matcher(option.key()).lookingAt() || option.is("spec.class"));
    List<Option> inner = new ArrayList<>();
    for (Option option : options) {
      Matcher wrapper = WRAPPER.matcher(option.key());
      String key =
          !wrapped
              ? fromServer(option.key())
              : wrapper.lookingAt()
                  ? option.key().substring(wrapper.end())
                  : switch (option.key().toLowerCase(Locale.ROOT)) {
                    case "name", "metadata.name" -> "name";
                    case "spec.class" -> "connector.class";
                    case "spec.tasksmax" -> "tasks.max";
                    default -> "";
                  };
      if (!key.isEmpty()) {
        inner.add(new Option(key, option.value(), option.place()));
      }
    }
    return inner;
  }

  /** Debezium Server's keys, as a connector has them. */
  private static String fromServer(String key) {
    return key.replaceFirst("(?i)^debezium\\.(source\\.|(?=transforms|predicates))", "")
        .replaceFirst("(?i)^debezium\\.format\\.value$", "value.converter")
        .replaceFirst(
            "(?i)^debezium\\.format\\.(value\\.)?schemas\\.enable$",
            "value.converter.schemas.enable");
  }
}
