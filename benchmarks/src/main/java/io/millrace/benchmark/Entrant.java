package io.millrace.benchmark;

/** The contenders, by the names that the results have. */
public enum Entrant {
  MILLRACE("Millrace"),
  MILLRACE_UNWRAP("Millrace, unwrap"),
  MILLRACE_FLATTEN("Millrace, flatten"),
  MILLRACE_TWO_SLOTS("Millrace, two slots"),
  MILLRACE_RARE_CHECKPOINTS("Millrace, checkpoints 10 min"),
  MILLRACE_NEW_JVM("Millrace, new JVM"),
  CONNECT("Connect"),
  CONNECT_FLATTEN("Connect, flatten"),
  DRAIN("Draining client"),
  ROW_BINARY("RowBinary"),
  ROW_BINARY_SERIAL("RowBinary, one at a time"),
  ROW_BINARY_LZ4("RowBinary, LZ4"),
  NATIVE("Native");

  private final String title;

  Entrant(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }
}
