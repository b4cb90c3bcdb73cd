package io.millrace.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Comparator;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class RowVersionTest {
  record Change(int generation, int epoch, long transaction, long ordinal) {
    BigInteger row() {
      return unsigned(
          RowVersion.high(generation, epoch, transaction),
          RowVersion.lowOfRow(transaction, ordinal));
    }

    BigInteger tombstone() {
      return unsigned(
          RowVersion.high(generation, epoch, transaction),
          RowVersion.lowOfTombstone(transaction, ordinal));
    }
  }

  private static final Comparator<Change> HISTORY =
      Comparator.comparingInt(Change::generation)
          .thenComparingInt(Change::epoch)
          .thenComparingLong(Change::transaction)
          .thenComparingLong(Change::ordinal);

  /** Few values, at the edges of each part, so that earlier parts often tie. */
  @Provide
  Arbitrary<Change> changes() {
    return Combinators.combine(
            Arbitraries.of(1, 2, Integer.MAX_VALUE),
            Arbitraries.of(1, 2, 0xFFFF),
            Arbitraries.of(1L, (1L << 31) - 1, 1L << 31, (1L << 32) - 1, 1L << 32, (1L << 48) - 1),
            Arbitraries.of(0L, 1L, 1L << 30, RowVersion.MAX_CHANGES - 1))
        .as(Change::new);
  }

  @Property(seed = "1", tries = 3000)
  void risesWithHistory(@ForAll("changes") Change one, @ForAll("changes") Change other) {
    int order = Integer.signum(HISTORY.compare(one, other));
    assertThat(one.row().compareTo(other.row())).isEqualTo(order);
    assertThat(one.tombstone().compareTo(other.row())).isEqualTo(order > 0 ? 1 : -1);
  }

  @Property(seed = "2")
  void aChangeBeatsTheCopyWhichBeatsTheSweep(@ForAll("changes") Change change) {
    int generation = change.generation();
    assertThat(change.tombstone()).isGreaterThan(RowVersion.ofCopiedRow(generation));
    assertThat(RowVersion.ofCopiedRow(generation)).isGreaterThan(RowVersion.floor(generation));
    assertThat(RowVersion.floor(generation))
        .isGreaterThan(
            new Change(generation - 1, change.epoch(), change.transaction(), change.ordinal())
                .row());
    assertThat(change.row().shiftRight(96).intValueExact()).isEqualTo(generation);
  }

  @Test
  void keepsTheLayoutThatStoredRowsHave() {
    assertThat(new Change(7, 2, 0xABCD12345678L, 3).row())
        .isEqualTo(new BigInteger("00000007" + "0002" + "abcd12345678" + "00000007", 16));
  }

  private static BigInteger unsigned(long high, long low) {
    return new BigInteger(1, ByteBuffer.allocate(16).putLong(high).putLong(low).array());
  }
}
