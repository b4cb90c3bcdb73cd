package io.millrace.source;

import io.millrace.model.GtidSet;
import java.io.Serializable;
import java.util.Map;

/** Where a job without a checkpoint begins. */
public sealed interface Start extends Serializable {
  /** Copies the existing rows, and streams every change since. */
  record Copy() implements Start {}

  /** Streams changes from now on. */
  record Current() implements Start {}

  /** Streams the changes after each shard's position. */
  record At(Map<String, GtidSet> positions) implements Start {
    public At {
      positions = Map.copyOf(positions);
    }
  }
}
