package io.millrace.sink;

/** What becomes of a column or a table that the source no longer has. */
public enum OnDrop {
  /** It stays, with a warning. A kept column's values last until their row is next written. */
  KEEP,
  APPLY,
  /** The job stops. */
  FAIL
}
