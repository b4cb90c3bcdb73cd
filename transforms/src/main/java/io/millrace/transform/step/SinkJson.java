package io.millrace.transform.step;

import io.millrace.transform.shape.Message;
import java.util.Optional;

/**
 * What ClickHouse's sink connector does under {@code bypassRowBinary}, once its transforms are
 * through.
 */
record SinkJson() implements Step {
  @Override
  public Optional<Message> apply(Message message) {
    return message.hasValue() ? new Converter(false, true).apply(message) : Optional.of(message);
  }
}
