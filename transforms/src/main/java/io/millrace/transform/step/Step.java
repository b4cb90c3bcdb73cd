package io.millrace.transform.step;

import io.millrace.transform.shape.Message;
import java.util.List;
import java.util.Optional;

/** The model of one transform. It works on shapes, so it runs once per table and never per row. */
public interface Step {
  /**
   * @return empty if the record is dropped
   * @throws TransformFailure if the real class would fail on such a record
   */
  Optional<Message> apply(Message message);

  /** The fields that its options name. One that no table has is probably mistyped. */
  default List<Mention> mentions() {
    return List.of();
  }

  /** What it does to such a record that its user can hardly want. */
  default List<Remark> remarks(Message message) {
    return List.of();
  }

  /** A field of the value, or of the key. */
  record Mention(String option, boolean inKey, List<String> path) {}

  /**
   * @param cause what follows the transform's name in a sentence
   */
  record Remark(Kind kind, String cause, String fix) {
    public enum Kind {
      NO_EFFECT,
      /** It has no effect in some versions, and the version is not known. */
      OUTDATED,
      WRONG_UNIT,
      NARROWS,
      FAILS_ON_CONNECT
    }
  }
}
