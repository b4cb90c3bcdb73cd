package io.millrace.check.schema;

import io.millrace.model.Place;
import io.millrace.model.sql.Dialect;
import io.millrace.model.sql.Tokens;
import io.millrace.transform.Option;
import io.millrace.transform.Options;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One of the user's tables.
 *
 * @param arguments the engine's
 * @param sortingKey the words in ORDER BY
 * @param partitionKey the words in PARTITION BY
 */
public record TargetTable(
    TableName name,
    List<TargetColumn> columns,
    String engine,
    List<String> arguments,
    List<String> sortingKey,
    List<String> partitionKey,
    Options settings,
    Place place) {
  private static final String[] CLAUSES = {
    "engine",
    "order by",
    "partition by",
    "primary key",
    "sample by",
    "ttl",
    "settings",
    "comment",
    "as"
  };

  /** Reads what follows a table's columns, over what it has so far. */
  TargetTable withClauses(Tokens tokens, Script script) {
    String nextEngine = engine;
    List<String> nextArguments = arguments;
    List<String> sorting = sortingKey;
    List<String> partition = partitionKey;
    List<Option> options = new ArrayList<>(settings.all());
    while (!tokens.atEnd() && !tokens.sees("as")) {
      if (tokens.accept("engine =", "engine")) {
        nextEngine = tokens.value();
        nextArguments =
            tokens.sees("(")
                ? tokens.bracketed().items().stream().map(TargetTable::plain).toList()
                : List.of();
      } else if (tokens.accept("order by") || (sorting.isEmpty() && tokens.accept("primary key"))) {
        sorting = tokens.until(CLAUSES).paths();
      } else if (tokens.accept("partition by")) {
        partition = tokens.until(CLAUSES).paths();
      } else if (tokens.accept("settings", "setting")) {
        for (Tokens item : tokens.until(CLAUSES).items()) {
          Place where = script.placeOf(item);
          String key = item.value();
          item.expect("=");
          options.add(new Option(key, plain(item), where));
        }
      } else {
        tokens.skip();
      }
    }
    return new TargetTable(
        name,
        columns,
        nextEngine,
        nextArguments,
        sorting,
        partition,
        new Options(place, options),
        place);
  }

  TargetTable with(TableName nextName, List<TargetColumn> nextColumns, Place nextPlace) {
    return new TargetTable(
        nextName,
        List.copyOf(nextColumns),
        engine,
        arguments,
        sortingKey,
        partitionKey,
        settings,
        nextPlace);
  }

  public Optional<TargetColumn> column(String columnName) {
    return columns.stream().filter(column -> column.name().equals(columnName)).findFirst();
  }

  public List<String> columnNames() {
    return columns.stream().map(TargetColumn::name).toList();
  }

  public List<TargetColumn> fieldColumns() {
    return columns.stream().filter(TargetColumn::takesField).toList();
  }

  public boolean readsKafka() {
    return engine.equalsIgnoreCase("Kafka");
  }

  /** Whether it keeps one row per sorting key. */
  public boolean replaces() {
    return engine.toLowerCase(Locale.ROOT).contains("replacing");
  }

  /** Whether it holds rows, here or on shards, and does not only hand them to views. */
  public boolean stores() {
    return !readsKafka() && !engine.equalsIgnoreCase("Null");
  }

  /** Whether it stores rows as they come, and neither sums nor replaces them. */
  public boolean keepsEachRow() {
    return engine.matches("(?i)(replicated|shared)?mergetree");
  }

  /** The column that decides which row a ReplacingMergeTree keeps. */
  public Optional<String> versionColumn() {
    return replacingColumns().findFirst();
  }

  /** The column by which a ReplacingMergeTree knows a deleted row. */
  public Optional<String> deleteColumn() {
    return replacingColumns().skip(1).findFirst();
  }

  /** The table on each shard, if this one is Distributed. */
  public Optional<TableName> shards() {
    if (!engine.equalsIgnoreCase("Distributed") || arguments.size() < 3) {
      return Optional.empty();
    }
    // It may be currentDatabase(), or a migration tool's template.
    String database = unquoted(arguments.get(1));
    return Optional.of(
        new TableName(
            database.matches("[^(){}]+") ? database : name.database(), unquoted(arguments.get(2))));
  }

  /** The words in a Distributed table's sharding key. */
  public List<String> shardingKey() {
    return arguments.size() > 3
        ? Tokens.of(arguments.get(3), Dialect.CLICKHOUSE).paths()
        : List.of();
  }

  /** A Kafka table's setting, which may be its engine's argument instead. */
  public Optional<Option> kafkaSetting(String key, int position) {
    return settings
        .find(key)
        .or(
            () ->
                arguments.stream()
                    .skip(position)
                    .findFirst()
                    .map(value -> new Option(key, value, place)));
  }

  /** A Replicated engine's path and replica come before them. */
  private Stream<String> replacingColumns() {
    return arguments.stream()
        .map(TargetTable::unquoted)
        .filter(argument -> replaces() && column(argument).isPresent());
  }

  private static String unquoted(String name) {
    return name.replaceAll("^[`\"]|[`\"]$", "");
  }

  private static String plain(Tokens value) {
    return value.seesText() ? value.value() : value.text();
  }
}
