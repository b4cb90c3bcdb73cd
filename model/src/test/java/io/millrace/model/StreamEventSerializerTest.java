package io.millrace.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.junit.jupiter.api.Test;

class StreamEventSerializerTest {
  private final StreamEventSerializer serializer = new StreamEventSerializer();

  @Test
  void eventsSurviveACopyInOrderAndShareTheirLayout() throws IOException {
    List<StreamEvent> events =
        List.of(
            new StreamEvent.Layout(Fixtures.origin("orders"), KeyRange.ofShard("40-80"), true),
            new StreamEvent.Layout(Fixtures.origin("artículos"), KeyRange.ofShard("40-80"), true),
            new StreamEvent.Copied(Fixtures.origin("orders"), KeyRange.ofShard("40-80"), 1L << 40));
    DataOutputSerializer out = new DataOutputSerializer(16);
    for (StreamEvent event : events) {
      serializer.copy(new DataInputDeserializer(bytesOf(event)), out);
    }
    DataInputDeserializer in = new DataInputDeserializer(out.getCopyOfBuffer());
    StreamEventSerializer receiver = new StreamEventSerializer();
    List<StreamEvent> received = new ArrayList<>();
    while (in.available() > 0) {
      received.add(receiver.deserialize(in));
    }

    assertThat(received).isEqualTo(events);
    assertThat(received.get(2).origin().layout()).isSameAs(received.get(0).origin().layout());
  }

  @Test
  void refusesAnUnknownKindOfEvent() throws IOException {
    byte[] bytes =
        bytesOf(new StreamEvent.Layout(Fixtures.origin("orders"), KeyRange.ofShard("40-80"), true));
    // After the kind come two bounds of three bytes each, and a flag.
    bytes[bytes.length - 8] = 99;
    assertThatThrownBy(() -> serializer.deserialize(new DataInputDeserializer(bytes)))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("99");
  }

  private byte[] bytesOf(StreamEvent event) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(16);
    serializer.serialize(event, out);
    return out.getCopyOfBuffer();
  }
}
