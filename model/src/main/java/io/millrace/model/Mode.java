package io.millrace.model;

/** What a target holds. */
public enum Mode {
  /** The source's current rows. It needs a key, and a recopy repairs it. */
  REPLICA,
  /** One row per change. It needs no key, and a recopy cannot bring back a skipped change. */
  LOG,
  /** The user's own table, fed at least once as Kafka Connect would feed it. */
  CONNECT;

  /** Whether a new copy is added to what the target holds, and so cannot repair it. */
  public boolean appends() {
    return this != REPLICA;
  }
}
