package io.millrace.model;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A fault that no retry will mend. Its message is written for the user. */
public final class PipelineStop extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final List<Finding> findings;

  public PipelineStop(List<Finding> findings) {
    super(findings.stream().map(Finding::toString).collect(joining("\n")));
    this.findings = List.copyOf(findings);
  }

  public PipelineStop(String rule, String table, String cause, String fix) {
    this(List.of(Finding.error(rule, table, cause, fix)));
  }

  /** Any failure as a stop: one that nobody foresaw is not made better by retrying it unseen. */
  public static PipelineStop of(Throwable failure) {
    if (failure instanceof PipelineStop stop) {
      return stop;
    }
    PipelineStop stop;
    if (failure instanceof TransientFailure passing) {
      stop = new PipelineStop(List.of(passing.finding()));
    } else if (failure instanceof OutOfMemoryError) {
      stop =
          new PipelineStop(
              "out-of-memory",
              "",
              "The job ran out of memory (" + failure.getMessage() + ").",
              "give Java a larger heap, for example with JAVA_OPTS=-Xmx2g.");
    } else {
      stop =
          new PipelineStop(
              "internal-error",
              "",
              "Millrace failed unexpectedly: " + failure + ".",
              "run again, and report this with the log if it recurs.");
    }
    stop.initCause(failure);
    return stop;
  }

  /** Stops if there are errors, with all findings, so that one round of fixes is enough. */
  public static void onErrors(List<Finding> findings) {
    if (findings.stream().anyMatch(Finding::isError)) {
      throw new PipelineStop(findings);
    }
  }

  public List<Finding> findings() {
    return findings;
  }
}
