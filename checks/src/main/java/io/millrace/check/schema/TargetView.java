package io.millrace.check.schema;

import io.millrace.model.Place;
import io.millrace.model.sql.Tokens;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A materialized view that writes to another table.
 *
 * @param from null unless it reads one table by name
 */
public record TargetView(
    TableName name,
    TableName to,
    boolean refreshable,
    @Nullable TableName from,
    List<Output> outputs,
    Place place) {

  /**
   * One entry of its SELECT.
   *
   * @param name "*" for many columns
   * @param references the words in its expression; for "*", the columns that it excepts
   */
  public record Output(String name, List<String> references, Place place) {}

  static TargetView read(
      TableName name, TableName to, boolean refreshable, Tokens query, Script script, Place place) {
    Tokens select = query.sees("(") ? query.bracketed() : query;
    select.until("select");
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
    return new TargetView(name, to, refreshable, from, outputs, place);
  }

  private static Output output(Tokens item, UnaryOperator<String> unqualified, Script script) {
    Place place = script.placeOf(item);
    Tokens expression = item.until("as");
    List<String> words = expression.paths().stream().map(unqualified).toList();
    String text = expression.text();
    if (item.accept("as")) {
      return new Output(item.value(), words, place);
    } else if (text.matches("(?is)(\\S+\\.)?\\*.*|columns\\s*\\(.*")) {
      return new Output("*", words, place);
    }
    // A column, or an expression with an alias but no AS, ends in its name.
    boolean named =
        text.matches(
                "(?s)[^\\s()]+|`[^`]+`|\"[^\"]+\"|.*[\\w)`'\"]\\s+(?!(?i:end)$)[`\"]?[A-Za-z_]\\w*[`\"]?")
            && !words.isEmpty();
    return new Output(named ? words.get(words.size() - 1) : text, words, place);
  }
}
