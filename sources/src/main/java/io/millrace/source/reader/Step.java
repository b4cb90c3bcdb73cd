package io.millrace.source.reader;

import io.millrace.model.Finding;
import io.millrace.model.GtidSet;
import io.millrace.model.PipelineStop;
import io.millrace.model.Rows;
import io.millrace.source.split.Journal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A worker's result. The task thread emits its rows and records its progress as one step. */
sealed interface Step {
  default List<Rows> rows() {
    return List.of();
  }

  /**
   * Binlog rows, the last of which may belong to a transaction that is still open.
   *
   * @param position the last complete transaction
   * @param currentAsOf see {@link io.millrace.model.Progress.Shard}; 0 if there is no news
   * @param unsure see {@link io.millrace.model.Progress.Shard}
   * @param updates the tables that have changed, after the rows
   */
  record Changes(
      List<Rows> rows,
      GtidSet position,
      long currentAsOf,
      int schemaEvents,
      boolean unsure,
      Map<String, TableUpdate> updates,
      Map<String, List<String>> shadows)
      implements Step {}

  /**
   * @param snapshot where they were read
   * @param lastKey where to resume after these rows; null if the copy must start over
   * @param total the rows copied so far
   */
  record CopiedRows(
      String table, List<Rows> rows, GtidSet snapshot, @Nullable String lastKey, long total)
      implements Step {}

  record CopyEnded(String table, GtidSet snapshot, long total) implements Step {}

  record CopyAbandoned(String table, String reason) implements Step {}

  /** The shard has no more changes. */
  record Ended(Journal journal) implements Step {}

  /** Something that the user must know, though the shard goes on. */
  record Noticed(Finding finding) implements Step {}

  /** Tables that are about to be left out, and are to rest and not be copied again. */
  record Broken(Map<String, Finding> reasons) implements Step {}

  record Failed(PipelineStop stop) implements Step {}
}
