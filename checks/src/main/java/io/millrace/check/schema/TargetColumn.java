package io.millrace.check.schema;

import io.millrace.model.Place;
import io.millrace.model.TargetType;
import io.millrace.model.sql.Dialect;
import io.millrace.model.sql.Tokens;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A column of one of the user's tables.
 *
 * @param type as it was written; empty if ClickHouse infers it
 * @param kind "default", "materialized", "alias", "ephemeral", or empty
 * @param expression what goes with its kind
 */
public record TargetColumn(String name, String type, String kind, String expression, Place place) {
  private static final String[] KINDS = {"default", "materialized", "alias", "ephemeral"};
  private static final String[] ENDS = {
    "comment", "codec", "ttl", "statistics", "settings", "primary key", "not null", "after", "first"
  };

  /** Numbers, conversions and the names of types. */
  private static final Pattern CONSTANT =
      Pattern.compile(
          "\\d.*|(?i:true|false|null|nan|inf|_?cast|as|array|map|tuple)|(to|empty|defaultValueOf)[A-Z]\\w*"
              + "|(U?Int|Float|Decimal|Date|DateTime)\\d*|(Fixed)?String|Bool|UUID|Nullable|LowCardinality");

  static TargetColumn read(Tokens tokens, Script script) {
    Place place = script.placeOf(tokens);
    String name = String.join(".", tokens.path());
    String type = "";
    if (!tokens.atEnd()
        && !tokens.sees(KINDS)
        && !tokens.sees(ENDS)
        && !tokens.sees("remove", "modify", "reset")) {
      String rest = tokens.text();
      TargetType.read(tokens);
      type =
          tokens.atEnd() ? rest : rest.substring(0, rest.length() - tokens.text().length()).strip();
    }
    if (tokens.accept("null")) {
      type = "Nullable(" + type + ")";
    }
    tokens.accept("not null");
    tokens.until(KINDS);
    if (tokens.atEnd()) {
      return new TargetColumn(name, type, "", "", place);
    }
    String kind = tokens.lowerCaseValue();
    // A column called "after" or "comment" can start an expression, or stand in it.
    String expression =
        tokens
            .text()
            .replaceFirst(
                "(?is)\\s+(comment\\s+'|codec\\s*\\(|ttl\\s|statistics\\s*\\(|settings\\s*\\(|after\\s+\\S+$|first$).*",
                "");
    return new TargetColumn(name, type, kind, expression, place);
  }

  /** Whether a sink looks for a field of its name. */
  public boolean takesField() {
    return kind.isEmpty() || kind.equals("default");
  }

  public boolean hasDefault() {
    return kind.equals("default") && !expression.equalsIgnoreCase("NULL");
  }

  public TargetType parsedType() {
    return TargetType.parse(type.isEmpty() ? "Inferred" : type);
  }

  /** The words in its expression, among which are the columns that it is computed from. */
  public List<String> references() {
    return Tokens.of(expression, Dialect.CLICKHOUSE).paths();
  }

  /** The keys that its expression takes out of JSON. */
  public List<String> keys() {
    return JsonKeys.in(expression);
  }

  /** Whether its expression gives every row the same value, as '' and toDateTime(0) do. */
  public boolean isConstant() {
    return references().stream().allMatch(CONSTANT.asMatchPredicate());
  }

  TargetColumn renamed(String next) {
    return new TargetColumn(next, type, kind, expression, place);
  }

  /** MODIFY COLUMN keeps what it does not name. */
  TargetColumn modified(TargetColumn change) {
    TargetColumn computed = change.kind.isEmpty() ? this : change;
    return new TargetColumn(
        name,
        change.type.isEmpty() ? type : change.type,
        computed.kind,
        computed.expression,
        change.place);
  }
}
