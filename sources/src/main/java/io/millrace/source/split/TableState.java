package io.millrace.source.split;

import io.millrace.model.GtidSet;
import io.millrace.model.Progress.Phase;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How far one shard has come with one generation of a table.
 *
 * @param plan with the table as it is at the shard's position
 * @param storage the table's storage id there; null if it is not known
 * @param mark the position that the phase is about. WAITING: where the generation begins. COPYING:
 *     what a snapshot must contain, which is the last one once rows have been sent. SCANNED: the
 *     snapshot, which the binlog must pass.
 * @param lastKey where a copy resumes: Vitess's own "lastpk" message in Base64
 */
public record TableState(
    TablePlan plan,
    @Nullable StorageId storage,
    Phase phase,
    GtidSet mark,
    @Nullable String lastKey,
    long copiedRows)
    implements Serializable {

  public TableState in(Phase next, GtidSet nextMark) {
    return new TableState(plan, storage, next, nextMark, null, copiedRows);
  }

  public TableState copiedUpTo(@Nullable String key, long rows) {
    return new TableState(plan, storage, phase, mark, key, rows);
  }

  public TableState as(TablePlan nextPlan, @Nullable StorageId nextStorage) {
    return new TableState(nextPlan, nextStorage, phase, mark, lastKey, copiedRows);
  }

  /** Whether the binlog stream asks for this table. */
  public boolean isStreamed() {
    return phase != Phase.WAITING && phase != Phase.STALE && phase != Phase.DROPPED;
  }
}
