package io.millrace.source.catalog;

import io.millrace.model.Column;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A table as MySQL defines it, with the columns that are not selected too.
 *
 * @param engine the storage engine, or {@link #VIEW}
 * @param charset the default for new columns
 * @param keyName the index of {@code uniqueKey}
 * @param uniqueKey the primary key, or else a unique key of NOT NULL columns; empty without either
 * @param prefixKey whether that key indexes only the start of a column
 * @param hasGenerated whether a column may be computed from others
 */
public record TableDefinition(
    String name,
    String engine,
    String charset,
    List<Column> columns,
    String keyName,
    List<String> uniqueKey,
    boolean prefixKey,
    boolean hasGenerated)
    implements Serializable {
  public static final String VIEW = "VIEW";

  public Optional<Column> find(String column) {
    return columns.stream().filter(candidate -> candidate.isNamed(column)).findFirst();
  }

  public List<String> columnNames() {
    return columns.stream().map(Column::name).toList();
  }

  public boolean isInPrimaryKey(String column) {
    return keyName.equals("PRIMARY") && uniqueKey.contains(column);
  }

  public TableDefinition withColumns(List<Column> next, String nextCharset, boolean addsGenerated) {
    return new TableDefinition(
        name,
        engine,
        nextCharset,
        next,
        keyName,
        uniqueKey,
        prefixKey,
        hasGenerated || addsGenerated);
  }

  /** How {@code other} differs in what decides the meaning of a row, if it does. */
  public Optional<String> differenceTo(TableDefinition other) {
    List<String> differences = new ArrayList<>();
    for (Column column : columns) {
      Optional<Column> theirs = other.find(column.name());
      if (theirs.isEmpty()) {
        differences.add("column " + column.name() + " is gone");
      } else if (!column.sameShape(theirs.get())) {
        differences.add("column " + column.name() + " is changed");
      }
    }
    other.columns.stream()
        .filter(column -> find(column.name()).isEmpty())
        .forEach(column -> differences.add("column " + column.name() + " is new"));
    if (differences.isEmpty() && !columnNames().equals(other.columnNames())) {
      differences.add("the columns are in another order");
    }
    // A key that is no primary key can give way to another that is added, and both still serve.
    boolean eitherServes =
        !uniqueKey.isEmpty()
            && !other.uniqueKey.isEmpty()
            && !keyName.equals("PRIMARY")
            && !keyName.equals(other.keyName);
    if (!eitherServes && (!uniqueKey.equals(other.uniqueKey) || prefixKey != other.prefixKey)) {
      differences.add("the key is changed");
    }
    if (!engine.equals(other.engine)) {
      differences.add("the engine is " + other.engine);
    }
    return differences.isEmpty() ? Optional.empty() : Optional.of(String.join(", ", differences));
  }
}
