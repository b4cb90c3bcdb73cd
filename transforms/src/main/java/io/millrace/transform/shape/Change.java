package io.millrace.transform.shape;

import static java.util.Objects.requireNonNull;

import io.millrace.model.GtidSet;
import io.millrace.model.RowCursor;
import io.millrace.model.Rows;
import java.util.Map;

/** The row that terms are evaluated on. For one thread. */
public final class Change {
  private static final long NANOS_PER_MICRO = 1000;

  private final Rows rows;
  private final RowCursor cursor;
  private long nanos;

  /**
   * @param nanos the time since 1970 that the first record is later than
   */
  public Change(Rows rows, long nanos) {
    this.rows = rows;
    this.nanos = nanos;
    cursor = rows.cursor();
  }

  public RowCursor cursor() {
    return cursor;
  }

  /**
   * Begins a record. Each is a microsecond later than the last, so that its time can be a version.
   */
  public void tick() {
    nanos += NANOS_PER_MICRO;
  }

  public long nanos() {
    return nanos;
  }

  String shard() {
    return rows.origin().shard();
  }

  String vgtid() {
    GtidSet position = requireNonNull(rows.positions().get(cursor.transaction()));
    return Vgtid.of(rows.origin().layout().keyspace(), Map.of(shard(), position));
  }
}
