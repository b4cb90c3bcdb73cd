package io.millrace.source.ddl;

import io.millrace.source.catalog.SourceTable;
import java.util.List;
import java.util.Optional;

/** Where an online DDL, which copies the rows, leaves other values than MySQL's own ALTER. */
public final class OnlineDdl {
  private OnlineDdl() {}

  /** Why the rows that were sent earlier may no longer be right. */
  public static Optional<String> rewrites(SourceTable table, List<Change> changes) {
    if (table.hasFloats()) {
      return Optional.of("an online DDL rounds its FLOAT values");
    }
    return changes.stream()
        .filter(Change.ChangeColumn.class::isInstance)
        .map(Change.ChangeColumn.class::cast)
        .filter(edit -> !isCarriedOver(edit, table))
        .map(edit -> "an online DDL leaves the renamed column " + edit.to() + " without its values")
        .findFirst();
  }

  /** Vitess follows a rename only in a CHANGE that spells the old name to the letter. */
  private static boolean isCarriedOver(Change.ChangeColumn edit, SourceTable table) {
    return edit.from().equalsIgnoreCase(edit.to())
        || (edit.spec() != null && table.definition().columnNames().contains(edit.from()));
  }
}
