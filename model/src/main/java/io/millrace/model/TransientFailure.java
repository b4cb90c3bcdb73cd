package io.millrace.model;

/** A fault that may pass. If it lasts, its finding stops the job. */
public final class TransientFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Finding finding;

  public TransientFailure(String rule, String cause, String fix) {
    super(cause);
    finding = Finding.error(rule, "", cause, fix);
  }

  public Finding finding() {
    return finding;
  }
}
