package io.millrace.sink;

/** What becomes of a zero, impossible or out-of-range date, which ClickHouse cannot hold. */
public enum InvalidDates {
  /** The job stops, and names the table, column and key. */
  FAIL,
  /** NULL is written, and the column is Nullable. */
  NULL,
  /** The nearest date that the column can hold is written. */
  CLAMP
}
