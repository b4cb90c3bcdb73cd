package io.millrace.model;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A column of a source table.
 *
 * @param defaultValue its default as {@code information_schema} shows it
 */
public record Column(String name, ColumnType type, boolean nullable, @Nullable String defaultValue)
    implements Serializable {

  /** Whether both hold the same values under the same name; a default concerns only new rows. */
  public boolean sameShape(Column other) {
    return name.equals(other.name) && type.equals(other.type) && nullable == other.nullable;
  }

  /** MySQL ignores the letter case of column names. */
  public boolean isNamed(String candidate) {
    return name.equalsIgnoreCase(candidate);
  }
}
