package io.millrace.check.schema;

import io.millrace.model.Place;
import io.millrace.model.sql.Tokens;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A materialized view that writes to another table.
 *
 * @param from null unless it reads one table by name
 * @param helpers the aliases of its WITH
 * @param tests what can be read of its WHERE
 */
public record TargetView(
    TableName name,
    TableName to,
    boolean refreshable,
    @Nullable TableName from,
    List<Output> outputs,
    List<Output> helpers,
    List<RowTest> tests,
    Place place) {

  /**
   * One entry of its SELECT.
   *
   * @param name "*" for many columns
   * @param references the words in its expression; for "*", the columns that it excepts
   * @param keys those that it takes out of JSON
   * @param isColumn whether it is a column under its own name
   */
  public record Output(
      String name, List<String> references, List<String> keys, boolean isColumn, Place place) {
    public static Output ofColumn(String name, Place place) {
      return new Output(name, List.of(name), List.of(), true, place);
    }
  }

  /** What a word stands for, if the query gives it a meaning. */
  public Optional<Output> aliasOf(String word) {
    return Stream.concat(helpers.stream(), outputs.stream())
        .filter(output -> output.name().equals(word))
        .findFirst();
  }

  static TargetView read(
      TableName name, TableName to, boolean refreshable, Tokens query, Script script, Place place) {
    Tokens select = query.sees("(") ? query.bracketed() : query;
    Tokens with = select.until("select");
    select.expect("select distinct", "select");
    List<Tokens> items = select.until("from").items();
    boolean plain = select.accept("from") && select.seesName() && !select.mentions("join");
    TableName from = plain ? TableName.read(select, name.database()) : null;
    // A table's name or alias before a column is no part of the column's name.
    Set<String> tables =
        new HashSet<>(select.until("where", "prewhere", "group by", "order by").names());
    Optional.ofNullable(from).ifPresent(table -> tables.add(table.name()));
    UnaryOperator<String> unqualified =
        word ->
            word.contains(".") && tables.contains(word.split("\\.")[0])
                ? word.substring(word.indexOf('.') + 1)
                : word;
    List<Output> outputs =
        items.stream()
            .filter(item -> !item.atEnd())
            .map(item -> output(item, unqualified, script))
            .toList();
    List<Output> helpers =
        with.accept("with")
            ? with.items().stream()
                .filter(item -> !item.atEnd() && !item.mentions("select"))
                .map(item -> output(item, unqualified, script))
                .toList()
            : List.of();
    List<RowTest> tests =
        select.accept("where", "prewhere") && !select.mentions("union")
            ? RowTest.in(
                select.until("where", "group by", "order by", "limit", "settings", "comment"),
                unqualified)
            : List.of();
    return new TargetView(name, to, refreshable, from, outputs, helpers, tests, place);
  }

  private static Output output(Tokens item, UnaryOperator<String> unqualified, Script script) {
    Place place = script.placeOf(item);
    Tokens expression = item.until("as");
    List<String> words = expression.paths().stream().map(unqualified).toList();
    String text = expression.text();
    if (item.accept("as")) {
      String alias = item.value();
      return new Output(
          alias,
          words,
          JsonKeys.in(text),
          unqualified.apply(text.replace("`", "")).equals(alias),
          place);
    } else if (text.matches("(?is)(\\S+\\.)?\\*.*|columns\\s*\\(.*")) {
      return new Output("*", words, List.of(), false, place);
    }
    // A column, or an expression with an alias but no AS, ends in its name.
    boolean named =
        text.matches(
                "(?s)[^\\s()]+|`[^`]+`|\"[^\"]+\"|.*[\\w)`'\"]\\s+(?!(?i:end)$)[`\"]?[A-Za-z_]\\w*[`\"]?")
            && !words.isEmpty();
    return new Output(
        named ? words.get(words.size() - 1) : text,
        words,
        JsonKeys.in(text),
        named && words.size() == 1,
        place);
  }
}
