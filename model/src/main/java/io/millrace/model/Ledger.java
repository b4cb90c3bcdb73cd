package io.millrace.model;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What a pipeline records outside its checkpoints, because a restore must not undo it or because
 * other programs read it. Any method may throw {@link TransientFailure} or {@link PipelineStop}.
 */
public interface Ledger extends AutoCloseable {

  /** Opens a ledger where the job runs. */
  interface Factory extends Serializable {
    Ledger open();
  }

  /** Whether a generation may still be written. */
  enum Standing {
    CURRENT,
    /** A later one has been claimed. */
    SUPERSEDED,
    /** Its rows are gone from the target. */
    LOST,
    /** The user, or a writer that cannot follow a change in place, has asked for a new copy. */
    RECOPY_REQUESTED,
    /** It is to rest until the user asks for a new copy. */
    PAUSED
  }

  /**
   * Takes, for each table, a generation above all that were ever taken, for the caller alone.
   *
   * @param held per table, the number that the caller has, or 0; a ledger may have lost it
   */
  Map<String, Generation> claim(Map<String, Integer> held);

  Map<String, Standing> standings(Map<String, Generation> held);

  void report(Progress progress);

  /** What writers have warned of in each table's present generation. */
  List<Finding> raisedFindings(Progress progress);

  /** Has a table rest. Its rows may be dropped once this returns. */
  void pause(String table, Finding reason);

  /** The tables that rest, and why. */
  Map<String, Finding> pauses();

  /** Each table's lineage as the last report has it, so that a fresh start knows of renames. */
  Map<String, Lineage> lineages();

  @Override
  void close();
}
