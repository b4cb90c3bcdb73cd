package io.millrace.job;

/** What a command returns to the shell. */
public final class ExitCode {
  public static final int FINE = 0;

  /** Errors, differences, or a stopped pipeline. */
  public static final int FAILED = 1;

  /** Bad usage, or an invalid file. */
  public static final int INVALID = 2;

  private ExitCode() {}
}
