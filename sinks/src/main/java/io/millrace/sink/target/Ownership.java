package io.millrace.sink.target;

import io.millrace.model.Json;
import io.millrace.model.Mode;
import java.io.IOException;
import java.util.Optional;

/**
 * The comment of a table that a pipeline made. It is created with the table, so no crash can leave
 * a table without its owner.
 *
 * @param storage the ORDER BY, PARTITION BY and TTL clauses as they were asked for
 */
record Ownership(String pipeline, String keyspace, String table, Mode mode, String storage) {
  /** Marks the columns that the job fills, to tell them from those that the user adds. */
  static final String COLUMN_COMMENT = "millrace";

  private static final String PREFIX = "millrace:1 ";

  static Optional<Ownership> parse(String comment) {
    try {
      return comment.startsWith(PREFIX)
          ? Optional.of(Json.read(comment.substring(PREFIX.length()), Ownership.class))
          : Optional.empty();
    } catch (IOException edited) {
      return Optional.empty();
    }
  }

  String toComment() {
    return PREFIX + Json.write(this);
  }

  boolean sameOwner(Ownership other) {
    return pipeline.equals(other.pipeline)
        && keyspace.equals(other.keyspace)
        && table.equals(other.table);
  }
}
