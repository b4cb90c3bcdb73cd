package io.millrace.check.schema;

import io.millrace.check.Rule;
import io.millrace.model.Finding;
import io.millrace.model.Place;
import io.millrace.model.sql.Dialect;
import io.millrace.model.sql.Tokens;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * SQL text, and where it comes from.
 *
 * @param place its first line, or the live table that it defines
 */
public record Script(Place place, String text) {
  private static final Pattern DELIMITER = Pattern.compile("(?i)\\s*delimiter\\s+(\\S+)\\s*");

  /** The names that a migration tool fills in for a database or a cluster. */
  private static final Pattern TEMPLATE =
      Pattern.compile(
          "(\\$?\\{[\\w:-]+}|\\{\\{[^{}\\n]+}})\\.|(?i)\\bon +cluster +(\\$?\\{[\\w:-]+}|\\{\\{[^{}\\n]+}})");

  List<Tokens> statements(Dialect dialect) {
    String sql = dialect == Dialect.MYSQL ? withSemicolons() : text;
    sql = TEMPLATE.matcher(sql).replaceAll(" ");
    return Tokens.statements(sql, dialect);
  }

  /** DELIMITER is a command of MySQL's client. */
  private String withSemicolons() {
    StringBuilder sql = new StringBuilder();
    String delimiter = ";";
    for (String line : text.split("\n", -1)) {
      Matcher command = DELIMITER.matcher(line);
      if (command.matches()) {
        delimiter = command.group(1);

      } else {
        sql.append(line.replace(delimiter, ";".repeat(delimiter.length())));
      }
      sql.append('\n');
    }
    return sql.toString();
  }

  Place placeOf(Tokens tokens) {
    return place.at(place.line() - 1 + tokens.line());
  }

  Finding unread(Place where, String what) {
    return Rule.MIGRATION_UNREAD
        .finding(
            "",
            what + ", so findings about that table may be missing or wrong.",
            "write it as a plain CREATE or ALTER, or check against a dump of the schema.")
        .at(where);
  }
}
