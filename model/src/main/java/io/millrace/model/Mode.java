package io.millrace.model;

/** What a target holds. */
public enum Mode {
  /** The source's current rows. It needs a key, and a recopy repairs it. */
  REPLICA,
  /** One row per change. It needs no key, and a recopy cannot bring back a skipped change. */
  LOG
}
