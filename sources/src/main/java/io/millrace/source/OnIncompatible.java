package io.millrace.source;

/** What happens when a table's unread changes cannot be trusted or read. */
public enum OnIncompatible {
  /** The job stops, and names the command that recovers. */
  FAIL,
  /** A replica is copied again. A log never is, by itself. */
  RESYNC
}
