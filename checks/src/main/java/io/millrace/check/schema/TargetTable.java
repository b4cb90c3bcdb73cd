package io.millrace.check.schema;

import io.millrace.model.Place;
import io.millrace.model.sql.Tokens;
import io.millrace.transform.Option;
import io.millrace.transform.Options;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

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

  private static String plain(Tokens value) {
    return value.seesText() ? value.value() : value.text();
  }
}
