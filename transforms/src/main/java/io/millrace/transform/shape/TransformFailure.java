package io.millrace.transform.shape;

/** A record or value on which Connect's own class would fail. The message says why, as a clause. */
public final class TransformFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public TransformFailure(String reason) {
    super(reason, null, false, false);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
