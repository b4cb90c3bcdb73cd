package io.millrace.job.config;

/** A pipeline file that cannot be used. The message gives the place, the cause and the fix. */
public final class InvalidPipeline extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public InvalidPipeline(String message) {
    super(message);
  }
}
