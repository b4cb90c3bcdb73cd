package io.millrace.check.schema;

import io.millrace.model.sql.Tokens;
import java.util.List;

/**
 * A ClickHouse table.
 *
 * @param database empty if it is not known
 */
public record TableName(String database, String name) {
  static TableName read(Tokens tokens, String usualDatabase) {
    List<String> path = tokens.path();
    if (tokens.accept("uuid")) {
      tokens.value();
    }
    if (tokens.accept("on cluster")) {
      tokens.skip();
    }
    return new TableName(path.size() > 1 ? path.get(0) : usualDatabase, path.get(path.size() - 1));
  }

  public boolean mayBe(TableName other) {
    return name.equals(other.name)
        && (database.isEmpty() || other.database.isEmpty() || database.equals(other.database));
  }

  @Override
  public String toString() {
    return database.isEmpty() ? name : database + "." + name;
  }
}
