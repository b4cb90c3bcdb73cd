package io.millrace.source.split;

import io.millrace.model.Generation;
import io.millrace.source.catalog.SourceTable;
import java.io.Serializable;

/**
 * One generation of a table, the same for every shard.
 *
 * @param copy whether it copies the existing rows
 * @param began seconds since 1970 at which it was taken
 * @param afterGap whether an earlier generation exists, whose last changes may be unread
 */
public record TablePlan(
    SourceTable table, Generation generation, boolean copy, long began, boolean afterGap)
    implements Serializable {

  public TablePlan with(SourceTable next) {
    return new TablePlan(next, generation, copy, began, afterGap);
  }
}
