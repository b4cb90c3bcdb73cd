package io.millrace.transform.shape;

/** The kinds of record that Debezium emits. All records of one kind and table have one shape. */
public enum Event {
  CREATE("c", "insert"),
  UPDATE("u", "update"),
  DELETE("d", "delete"),
  TOMBSTONE("", "tombstone"),
  /** An update that changes the key is this delete, its tombstone, and an insert. */
  OLD_KEY("d", "delete of an old key"),
  OLD_KEY_TOMBSTONE("", "tombstone of an old key"),
  NEW_KEY("c", "insert of a new key");

  private final String op;
  private final String label;

  Event(String op, String label) {
    this.op = op;
    this.label = label;
  }

  /** The envelope's op; empty in a tombstone. */
  public String op() {
    return op;
  }

  public String label() {
    return label;
  }

  public boolean hasBefore() {
    return op.equals("u") || op.equals("d");
  }

  public boolean hasAfter() {
    return op.equals("u") || op.equals("c");
  }
}
