package io.millrace.source.split;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.model.Progress.Phase;
import io.millrace.source.enumerator.EnumeratorState;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

/** The file is a stored format: it gains a sibling for a new version, and never changes. */
class StateSerializerTest {
  private final StateSerializer<EnumeratorState> serializer =
      new StateSerializer<>(EnumeratorState.class);

  private static String stored() throws IOException {
    try (InputStream in = StateSerializerTest.class.getResourceAsStream("/state-v1.json")) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  @Test
  void readsVersionOneWhole() throws IOException {
    EnumeratorState state = serializer.deserialize(1, stored().getBytes(UTF_8));
    TableState table = state.unassigned().get(0).tables().get("t");
    assertThat(table.phase()).isEqualTo(Phase.COPYING);
    assertThat(table.lastKey()).isEqualTo("a2V5");
    assertThat(table.plan().table().layout("shop").history().formerNamesOf("z"))
        .containsExactly("b");
    assertThat(state.plan().tables().get("t").since().get("-80").position().count()).isEqualTo(5);
    assertThat(new String(serializer.serialize(state), UTF_8))
        .isEqualToIgnoringWhitespace(stored());
  }

  @Test
  void refusesALaterVersionAndLeftovers() throws IOException {
    byte[] whole = stored().getBytes(UTF_8);
    byte[] longer = (stored() + "{}").getBytes(UTF_8);
    assertThatThrownBy(() -> serializer.deserialize(2, whole)).hasMessageContaining("format 2");
    assertThatThrownBy(() -> serializer.deserialize(1, longer)).isInstanceOf(IOException.class);
  }
}
