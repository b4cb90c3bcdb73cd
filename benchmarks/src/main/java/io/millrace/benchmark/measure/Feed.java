package io.millrace.benchmark.measure;

/** Where a run's rows come from. */
public enum Feed {
  /** A backlog, from vtgate. */
  LIVE,
  /** The same, from the replay server. */
  REPLAYED,
  /** Rows that are committed through vtgate during the run, at 2,000 a second. */
  STEADY,
  /** The contender brings them. */
  NONE
}
