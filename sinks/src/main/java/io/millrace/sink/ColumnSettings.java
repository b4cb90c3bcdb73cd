package io.millrace.sink;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How one column is stored.
 *
 * @param invalidDates null for the sink's own policy
 * @param type null for the usual type
 */
public record ColumnSettings(@Nullable InvalidDates invalidDates, @Nullable Type type)
    implements Serializable {
  public static final ColumnSettings USUAL = new ColumnSettings(null, null);

  /** The types that can hold more of a temporal column than its usual one. */
  public enum Type {
    /** MySQL's text, for DATE, DATETIME, TIMESTAMP and TIME. It holds every value. */
    STRING,
    /** For DATE: the years 1 to 9999. */
    DATETIME64
  }
}
