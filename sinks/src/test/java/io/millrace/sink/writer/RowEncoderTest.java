package io.millrace.sink.writer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.model.ByteWriter;
import io.millrace.model.Column;
import io.millrace.model.Mode;
import io.millrace.model.Operation;
import io.millrace.model.TableLayout;
import io.millrace.sink.Fixtures;
import io.millrace.sink.target.TargetDesign;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowEncoderTest {
  private static final Column ID = Fixtures.column("id", "varchar(9)", false);
  private static final Column NOTE = Fixtures.column("note", "text", false);
  private static final TableLayout KEYED = Fixtures.layout(List.of("id"), ID, NOTE);
  private static final TargetDesign REPLICA = Fixtures.design(KEYED, Mode.REPLICA, List.of());

  // Versions are generation.epoch.transaction.slot; every change here is number 3 of transaction 9.

  @Test
  void aCopiedRowHasItsGenerationsLowestVersion() {
    assertThat(encode(REPLICA, Operation.COPY, "a|x")).containsExactly("a|x|7.0.0.1|0");
  }

  @Test
  void aChangeInPlaceNeedsNoTombstone() {
    assertThat(encode(REPLICA, Operation.INSERT, "a|x")).containsExactly("a|x|7.2.9.7|0");
    assertThat(encode(REPLICA, Operation.UPDATE, "a|x", "a|y")).containsExactly("a|y|7.2.9.7|0");
  }

  @Test
  void aTombstoneKeepsOnlyTheKey() {
    assertThat(encode(REPLICA, Operation.DELETE, "a|private")).containsExactly("a||7.2.9.6|1");
  }

  @Test
  void aKeyThatChangesItsLetterCaseMoves() {
    assertThat(encode(REPLICA, Operation.UPDATE, "a|x", "A|x"))
        .containsExactly("a||7.2.9.6|1", "A|x|7.2.9.7|0");
  }

  @Test
  void aChangeToASortingColumnBuriesTheOldPlace() {
    TargetDesign sorted = Fixtures.design(KEYED, Mode.REPLICA, List.of("lower(note)"));
    assertThat(encode(sorted, Operation.UPDATE, "a|x", "a|y"))
        .containsExactly("a|x|7.2.9.6|1", "a|y|7.2.9.7|0");
  }

  @Test
  void aLogHasOneWholeRowPerChange() {
    TargetDesign log = Fixtures.design(KEYED, Mode.LOG, List.of());
    assertThat(encode(log, Operation.UPDATE, "a|x", "b|y"))
        .containsExactly("b|y|7.2.9.7|update|-80|1700000000");
    assertThat(encode(log, Operation.DELETE, "a|x"))
        .containsExactly("a|x|7.2.9.7|delete|-80|1700000000");
  }

  @Test
  void aKeylessLogNumbersItsCopiedRows() {
    TargetDesign log = Fixtures.design(Fixtures.layout(List.of(), ID, NOTE), Mode.LOG, List.of());
    assertThat(encode(log, Operation.COPY, "a|x"))
        .containsExactly("a|x|7.0.0.1|copy|-80|3|1700000000");
    assertThat(encode(log, Operation.INSERT, "a|x"))
        .containsExactly("a|x|7.2.9.7|insert|-80|0|1700000000");
  }

  /** Reads the result back by the design's types, as ClickHouse would. */
  private static List<String> encode(TargetDesign design, Operation operation, String... images) {
    ByteWriter out = new ByteWriter();
    new RowEncoder(design, mapping -> {})
        .encode(Fixtures.row(design.layout(), operation, 9, 3, images), out);
    ByteBuffer in = ByteBuffer.wrap(out.toArray()).order(ByteOrder.LITTLE_ENDIAN);
    List<String> rows = new ArrayList<>();
    while (in.hasRemaining()) {
      rows.add(
          design.columns().values().stream().map(type -> read(type, in)).collect(joining("|")));
    }
    return rows;
  }

  private static String read(String type, ByteBuffer in) {
    return switch (type) {
      case "UInt8" -> Byte.toString(in.get());
      case "UInt64" -> Long.toString(in.getLong());
      case "DateTime('UTC')" -> Integer.toString(in.getInt());
      case "UInt128" -> {
        int slot = in.getInt();
        long transaction = Integer.toUnsignedLong(in.getInt()) | (long) in.getChar() << 32;
        short epoch = in.getShort();
        yield in.getInt() + "." + epoch + "." + transaction + "." + slot;
      }
      default -> {
        byte[] text = new byte[in.get()];
        in.get(text);
        yield new String(text, UTF_8);
      }
    };
  }
}
