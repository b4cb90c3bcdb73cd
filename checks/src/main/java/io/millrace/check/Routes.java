package io.millrace.check;

import io.millrace.check.schema.TableName;
import io.millrace.transform.Option;
import io.millrace.transform.Options;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which topics a sink reads, and which table each goes to. */
public final class Routes {
  /**
   * The options of ClickHouse's sink connector that decide tables and values, and that a pipeline
   * file therefore has too.
   */
  public static final List<String> KEYS =
      List.of(
          "topics",
          "topics.regex",
          "topic2TableMap",
          "enableDbTopicSplit",
          "dbTopicSplitChar",
          "suppressTableExistenceException",
          "dateTimeFormats",
          "debeziumCDCEnabled",
          "bypassRowBinary");

  /** What a topic's table is called if no map names it. */
  public enum Naming {
    /** As the whole topic, dots included. */
    TOPIC,
    /** As the source table, unless a transform has changed the topic. */
    SOURCE,
    /** Not known, so the likely names are tried. */
    GUESS
  }

  private final Options options;
  private final Naming naming;
  private final String database;
  private final Function<String, Optional<String>> ownTarget;
  private final Optional<Option> mapOption;
  private final Map<String, String> map = new LinkedHashMap<>();
  private final List<String> malformed = new ArrayList<>();
  private final Map<String, String> timeFormats = new HashMap<>();
  private final Predicate<String> subscription;
  private final String splitter;
  private final boolean skipsMissing;

  /**
   * @param database empty if it is not known
   * @param ownTarget the table that a source table goes to whatever its topic
   */
  public Routes(
      Options options,
      Naming naming,
      String database,
      Function<String, Optional<String>> ownTarget) {
    this.options = options;
    this.naming = naming;
    this.database = database;
    this.ownTarget = ownTarget;
    mapOption = options.find("topic2TableMap", "snowflake.topic2table.map", "topic2table.map");
    for (String entry : mapOption.map(Option::list).orElse(List.of())) {
      String[] pair = entry.split(naming == Naming.GUESS ? "\\s*[=:]\\s*" : "\\s*=\\s*");
      if (pair.length == 2) {
        map.put(pair[0], pair[1]);
      } else {
        malformed.add(entry);
      }
    }
    if (options.find("topics").isPresent() && options.find("topics.regex").isPresent()) {
      throw options.get("topics.regex").invalid("and 'topics' exclude each other. Remove one.");
    }
    Set<String> topics = Set.copyOf(options.list("topics"));
    subscription =
        options
            .find("topics.regex")
            .map(regex -> regex.pattern().asMatchPredicate())
            .orElse(topic -> topics.isEmpty() || topics.contains(topic));
    splitter =
        options.bool("enableDbTopicSplit", false) ? options.text("dbTopicSplitChar", "") : "";
    skipsMissing = options.bool("suppressTableExistenceException", false);
    options.find("dateTimeFormats").ifPresent(this::readFormats);
  }

  public Options options() {
    return options;
  }

  public boolean reads(String topic) {
    return subscription.test(topic);
  }

  public Optional<Option> mapOption() {
    return mapOption;
  }

  public Map<String, String> map() {
    return map;
  }

  /** The entries of the map that the sink ignores. */
  public List<String> malformed() {
    return malformed;
  }

  public boolean skipsMissingTables() {
    return skipsMissing;
  }

  public @Nullable String timeFormatOf(String column) {
    return timeFormats.get(column);
  }

  /** Whether a table that is missing is certainly the one that was meant. */
  public boolean isCertain(String topic) {
    return naming != Naming.GUESS || map.containsKey(topic);
  }

  /** What the map is asked for: the topic, or what is left of it beside a database. */
  public String keyOf(String topic) {
    return split(topic).name();
  }

  /**
   * The tables that a topic may go to, the likeliest first. There is one, unless the sink is
   * unknown.
   *
   * @param firstTopic the topic before any transform
   */
  public List<TableName> targetsOf(String topic, String firstTopic, String sourceTable) {
    TableName split = split(topic);
    String name = split.name();
    List<String> names =
        ownTarget
            .apply(sourceTable)
            .or(() -> Optional.ofNullable(map.get(name)))
            .map(List::of)
            .orElseGet(
                () ->
                    switch (naming) {
                      case TOPIC -> List.of(name);
                      case SOURCE -> List.of(topic.equals(firstTopic) ? sourceTable : name);
                      case GUESS ->
                          List.of(
                              name,
                              name.replace('.', '_'),
                              name.substring(name.lastIndexOf('.') + 1),
                              sourceTable);
                    });
    return names.stream().map(table -> new TableName(split.database(), table)).toList();
  }

  private TableName split(String topic) {
    String[] parts = splitter.isEmpty() ? new String[0] : topic.split(Pattern.quote(splitter));
    return parts.length == 2 ? new TableName(parts[0], parts[1]) : new TableName(database, topic);
  }

  private void readFormats(Option option) {
    for (String entry : option.value().split(";")) {
      String[] pair = entry.strip().split("\\s*=\\s*");
      try {
        DateTimeFormatter unused =
            DateTimeFormatter.ofPattern(pair.length == 2 ? pair[1] : "{", Locale.ROOT);
      } catch (IllegalArgumentException e) {
        throw option.invalid("must be written like column=yyyy-MM-dd HH:mm:ss;column=...");
      }
      timeFormats.put(pair[0], pair[1]);
    }
  }
}
