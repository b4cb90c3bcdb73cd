package io.millrace.transform.step;

import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.TransformFailure;
import java.util.List;
import java.util.Optional;

/** A $Key class, which is its $Value class with the key in the value's place. */
record OnKey(Step step) implements Step {
  @Override
  public Optional<Message> apply(Message message) {
    try {
      return step.apply(message.swapped()).map(Message::swapped);
    } catch (TransformFailure failure) {
      throw new TransformFailure("in the key, " + failure.reason());
    }
  }

  @Override
  public List<Mention> mentions() {
    return step.mentions().stream()
        .map(mention -> new Mention(mention.option(), true, mention.path()))
        .toList();
  }
}
