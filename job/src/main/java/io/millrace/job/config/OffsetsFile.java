package io.millrace.job.config;

import static java.util.Objects.requireNonNull;

import io.millrace.model.GtidSet;
import io.millrace.source.Start;
import io.millrace.transform.Option;
import io.millrace.transform.Options;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * Reads Debezium's stored offsets: Connect's REST answer, a dump of its offsets topic, one offset,
 * or a VGTID.
 */
public final class OffsetsFile {
  private static final int MAX_BYTES = 16 << 20;
  private static final Pattern TASK = Pattern.compile("task(\\d{1,4})_(\\d{1,4})_(\\d{1,9})");

  /**
   * @param server the connector's topic prefix; empty if the file does not say
   * @param task empty unless offsets are stored per task
   */
  private record Partition(String server, String task) {
    int generation() {
      Matcher parts = TASK.matcher(task);
      return parts.matches() ? Integer.parseInt(parts.group(3)) : -1;
    }
  }

  private final Value.Origin origin;
  private final Map<Partition, Node> offsets = new LinkedHashMap<>();
  private Partition partition = new Partition("", "");

  private OffsetsFile(Path file) {
    origin = new Value.Origin(file.toString(), Placeholders.lenient(Map.of()));
    // A console consumer puts a separator between a record's key and its value.
    String text =
        TextFile.read(file, MAX_BYTES, "a file of offsets")
            .replaceAll("(?m)(?<=[\\]}])[ \\t]*[-|:][ \\t]*(?=\\{|null$)", " ");
    if (!LooseJson.looksLikeIt(text)) {
      throw invalid("this is not JSON. Save the answer to GET /connectors/NAME/offsets.");
    }
    LooseJson.parseAll(text, origin.file()).forEach(this::collect);
  }

  /**
   * @param source the connector whose offsets are wanted
   */
  public static Map<String, GtidSet> read(
      Path file, Options source, String prefix, String keyspace) {
    return new OffsetsFile(file).positions(source, prefix, keyspace);
  }

  /** The value of the connector's option vitess.vgtid. */
  public static Map<String, GtidSet> read(Option vgtid, String keyspace) {
    Value.Origin origin = new Value.Origin(vgtid.place().name(), Placeholders.lenient(Map.of()));
    try {
      return positionsIn(new Value(origin, YamlFile.parse(vgtid.value(), ""), "it"), keyspace);
    } catch (InvalidPipeline inner) {
      throw vgtid.invalid(
          "cannot be used: " + String.valueOf(inner.getMessage()).replaceFirst("^.*?:\\d+: ", ""));
    }
  }

  private Map<String, GtidSet> positions(Options source, String prefix, String keyspace) {
    List<Partition> own =
        offsets.keySet().stream()
            .filter(key -> key.server.isEmpty() || prefix.isEmpty() || key.server.equals(prefix))
            .toList();
    if (own.isEmpty() || own.stream().map(Partition::server).distinct().count() > 1) {
      throw invalid(
          offsets.isEmpty()
              ? "there is no offset with a 'vgtid'. Let the connector commit one, then stop it and save its offsets."
              : "its offsets are of %s, and the connector's topic prefix is '%s'. Save that connector's own."
                  .formatted(
                      offsets.keySet().stream().map(Partition::server).distinct().toList(),
                      prefix));
    }
    boolean perTask = source.bool("vitess.offset.storage.per.task", false);
    int stated =
        perTask
            ? source
                .find("vitess.offset.storage.task.key.gen")
                .map(Option::value)
                .filter(text -> text.matches("\\d{1,9}"))
                .map(Integer::valueOf)
                .orElse(Integer.MAX_VALUE)
            : -1;
    // A new generation has no offsets until its tasks commit, and starts from the last one's.
    int generation =
        own.stream()
            .mapToInt(Partition::generation)
            .filter(number -> number <= stated)
            .max()
            .orElse(own.stream().mapToInt(Partition::generation).max().orElseThrow());
    List<Partition> chosen = own.stream().filter(key -> key.generation() == generation).toList();
    Matcher task = TASK.matcher(chosen.get(0).task);
    if (task.matches() && Integer.parseInt(task.group(2)) != chosen.size()) {
      throw invalid(
          "it has the offsets of %s of the connector's %s tasks. Save all of them."
              .formatted(chosen.size(), task.group(2)));
    }
    Map<String, GtidSet> positions = new TreeMap<>();
    for (Partition key : chosen) {
      positionsIn(new Value(origin, requireNonNull(offsets.get(key)), "the offset"), keyspace)
          .forEach(
              (shard, position) -> {
                if (positions.put(shard, position) != null) {
                  throw invalid(
                      "two tasks have an offset for shard "
                          + shard
                          + ". Save those of one generation of tasks.");
                }
              });
    }
    return positions;
  }

  private static Map<String, GtidSet> positionsIn(Value vgtid, String keyspace) {
    if (StartReader.read(vgtid, keyspace) instanceof Start.At at
        && at.positions().values().stream().allMatch(position -> position.count() > 0)) {
      return at.positions();
    }
    throw vgtid.error("this offset has no position yet. Let the connector commit one.");
  }

  /** A partition comes before its offset, or beside it. A null takes the offset back. */
  private void collect(Node node) {
    if (node instanceof MappingNode mapping) {
      Map<String, Node> fields = new LinkedHashMap<>();
      mapping
          .getValue()
          .forEach(
              entry ->
                  fields.put(
                      textOf(entry.getKeyNode()).toLowerCase(Locale.ROOT), entry.getValueNode()));
      if (fields.containsKey("server")) {
        partition = new Partition(textOf(fields.get("server")), textOf(fields.get("task_key")));
        offsets.remove(partition);
      } else if (fields.containsKey("vgtid")) {
        offsets.put(partition, fields.get("vgtid"));
      } else {
        Stream.of("offsets", "payload", "partition", "key", "offset", "value")
            .flatMap(key -> Stream.ofNullable(fields.get(key)))
            .forEach(this::collect);
      }
    } else if (node instanceof SequenceNode list) {
      boolean isVgtid =
          list.getValue().stream()
              .anyMatch(
                  item ->
                      item instanceof MappingNode shard
                          && shard.getValue().stream()
                              .anyMatch(
                                  entry -> textOf(entry.getKeyNode()).equalsIgnoreCase("shard")));
      if (isVgtid) {
        offsets.put(partition, list);
      } else {
        list.getValue().forEach(this::collect);
      }
    }
  }

  private static String textOf(@Nullable Node node) {
    return node instanceof ScalarNode scalar ? scalar.getValue().strip() : "";
  }

  private InvalidPipeline invalid(String message) {
    return new InvalidPipeline(origin.file() + ": " + message);
  }
}
