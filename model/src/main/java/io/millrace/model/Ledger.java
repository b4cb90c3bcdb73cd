package io.millrace.model;

import java.io.Serializable;
import java.util.Map;
import java.util.Set;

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
    /** Its rows are gone from the target, or somebody asked for a new copy. */
    RECOPY_WANTED
  }

  /** Takes, for each table, a generation above all that were ever taken, for the caller alone. */
  Map<String, Generation> claim(Set<String> tables);

  Map<String, Standing> standings(Map<String, Generation> held);

  void report(Progress progress);

  @Override
  void close();
}
