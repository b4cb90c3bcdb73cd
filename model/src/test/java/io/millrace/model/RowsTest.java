package io.millrace.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RowsTest {
  @Test
  void aBatchOutlivesItsScratchBuffer() {
    ByteWriter scratch = new ByteWriter();
    List<Rows> batches = new ArrayList<>();
    List<String> notes = List.of("first", "x".repeat(3 << 20), "last");
    for (String note : notes) {
      Rows.Builder batch = new Rows.Builder(Fixtures.origin("t"), scratch);
      batch.row(Operation.INSERT, 1, 0, 0);
      Fixtures.addImage(batch, List.of("1", note));
      batches.add(batch.build());
    }

    for (int index = 0; index < notes.size(); index++) {
      RowCursor row = batches.get(index).cursor();
      assertThat(row.next()).isTrue();
      assertThat(row.after().text(1)).isEqualTo(notes.get(index));
      assertThat(row.next()).isFalse();
    }
  }

  record Change(
      Operation operation,
      long transaction,
      long ordinal,
      long seconds,
      List<List<@Nullable String>> images) {}

  @Provide
  Arbitrary<List<Change>> changes() {
    Arbitrary<List<String>> image =
        Arbitraries.strings().withChars("a\0é€").ofMaxLength(200).injectNull(0.2).list().ofSize(2);
    return Arbitraries.of(Operation.class)
        .flatMap(
            operation ->
                Combinators.combine(
                        Arbitraries.just(operation),
                        Arbitraries.longs(),
                        Arbitraries.longs(),
                        Arbitraries.longs(),
                        image.list().ofSize(operation == Operation.UPDATE ? 2 : 1))
                    .as(Change::new))
        .list()
        .ofMaxSize(8);
  }

  @Property(seed = "1", tries = 200)
  void rowsReadAsTheyWereWrittenOnBothSidesOfTheNetwork(@ForAll("changes") List<Change> changes)
      throws IOException {
    Rows.Builder batch = new Rows.Builder(Fixtures.origin("orders"));
    for (Change change : changes) {
      batch.row(change.operation(), change.transaction(), change.ordinal(), change.seconds());
      change.images().forEach(image -> Fixtures.addImage(batch, image));
    }
    Rows rows = batch.build();
    DataOutputSerializer out = new DataOutputSerializer(16);
    new StreamEventSerializer().serialize(rows, out);
    Rows received =
        (Rows)
            new StreamEventSerializer()
                .deserialize(new DataInputDeserializer(out.getCopyOfBuffer()));

    assertThat(read(rows)).isEqualTo(changes);
    assertThat(read(received)).isEqualTo(changes);
    assertThat(received.count()).isEqualTo(changes.size());
    assertThat(received.origin()).isEqualTo(rows.origin());
  }

  @Test
  void nullDiffersFromEmptyText() {
    Rows.Builder batch = new Rows.Builder(Fixtures.origin("orders"));
    batch.row(Operation.UPDATE, 1, 0, 0);
    Fixtures.addImage(batch, Arrays.asList("1", null));
    Fixtures.addImage(batch, List.of("1", ""));
    RowCursor row = batch.build().cursor();

    assertThat(row.next()).isTrue();
    assertThat(row.before().sameValue(0, row.after())).isTrue();
    assertThat(row.before().sameValue(1, row.after())).isFalse();
  }

  @Test
  void anInsertHasNoBeforeImage() {
    Rows.Builder batch = new Rows.Builder(Fixtures.origin("orders"));
    batch.row(Operation.INSERT, 1, 0, 0);
    Fixtures.addImage(batch, List.of("1", ""));
    RowCursor row = batch.build().cursor();

    assertThat(row.next()).isTrue();
    assertThatIllegalStateException().isThrownBy(row::before);
  }

  @Test
  void refusesAnImageThatDoesNotFit() {
    Rows.Builder batch = new Rows.Builder(Fixtures.origin("orders"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Fixtures.addImage(batch, List.of("1")))
        .withMessageContaining("orders");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> batch.image(new int[] {1, 2}, ByteBuffer.allocate(4)));
  }

  private static List<Change> read(Rows rows) {
    List<Change> changes = new ArrayList<>();
    for (RowCursor row = rows.cursor(); row.next(); ) {
      List<List<@Nullable String>> images = new ArrayList<>();
      if (row.operation().hasBefore()) {
        images.add(Arrays.asList(row.before().text(0), row.before().text(1)));
      }
      if (row.operation().hasAfter()) {
        images.add(Arrays.asList(row.after().text(0), row.after().text(1)));
      }
      changes.add(
          new Change(
              row.operation(), row.transaction(), row.ordinal(), row.commitSeconds(), images));
    }
    return changes;
  }
}
