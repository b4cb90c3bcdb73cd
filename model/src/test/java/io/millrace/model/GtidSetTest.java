package io.millrace.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GtidSetTest {
  private static final String A = "3e11fa47-71ca-11e1-9e33-c80aa9429562";
  private static final String B = "8f22ab58-71ca-11e1-9e33-c80aa9429562";

  /** In the model, transaction n of server B is the number 100 + n. */
  private static final int SERVER_B = 100;

  @Provide
  Arbitrary<List<GtidSet.Interval>> intervals() {
    return Combinators.combine(
            Arbitraries.of(A, B),
            Arbitraries.integers().between(1, 20),
            Arbitraries.integers().between(0, 8))
        .as((server, first, more) -> new GtidSet.Interval(server, first, (long) first + more))
        .list()
        .ofMaxSize(6);
  }

  @Property(seed = "1", tries = 500)
  void behavesAsASetOfNumbers(
      @ForAll("intervals") List<GtidSet.Interval> left,
      @ForAll("intervals") List<GtidSet.Interval> right) {
    GtidSet one = new GtidSet(left);
    GtidSet other = new GtidSet(right);
    Set<Long> both = numbers(left);
    both.addAll(numbers(right));

    assertThat(one.count()).isEqualTo(numbers(left).size());
    assertThat(one.contains(other)).isEqualTo(numbers(left).containsAll(numbers(right)));
    assertThat(one.equals(other)).isEqualTo(numbers(left).equals(numbers(right)));
    assertThat(numbers(one.union(other).intervals())).isEqualTo(both);
    assertThat(one.union(other)).isEqualTo(other.union(one));
    assertThat(one.union(other).contains(other)).isTrue();
  }

  @Property(seed = "2", tries = 200)
  void readsItsOwnText(@ForAll("intervals") List<GtidSet.Interval> intervals) {
    GtidSet set = new GtidSet(intervals);
    assertThat(GtidSet.parse(set.toString())).isEqualTo(set);
  }

  @Test
  void readsMySqlsFormAndWritesVitesss() {
    GtidSet set = GtidSet.parse(" " + B.toUpperCase(Locale.ROOT) + ":7,\n" + A + ":4-5:1-3:9\n");
    assertThat(set).hasToString("MySQL56/" + A + ":1-5:9," + B + ":7");
  }

  @Test
  void leavesOutTaggedTransactions() {
    assertThat(GtidSet.parse(A + ":1-5:Import_1:1-90:other:3," + B + ":fix:1," + B + ":2"))
        .hasToString("MySQL56/" + A + ":1-5," + B + ":2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "current",
        A,
        A + ":",
        A + ":0",
        A + ":5-3",
        A + ":1-",
        A + ":-1",
        A + ":1-2-3",
        A + ":1x",
        A + ":99999999999999999999",
        "1-1-1-1-1:1",
        "zzzzzzzz-71ca-11e1-9e33-c80aa9429562:1",
        "MariaDB/0-1-5"
      })
  void refusesOtherText(String text) {
    assertThatIllegalArgumentException().isThrownBy(() -> GtidSet.parse(text));
  }

  private static Set<Long> numbers(List<GtidSet.Interval> intervals) {
    Set<Long> numbers = new HashSet<>();
    for (GtidSet.Interval interval : intervals) {
      for (long number = interval.first(); number <= interval.last(); number++) {
        numbers.add(number + (interval.server().equals(B) ? SERVER_B : 0));
      }
    }
    return numbers;
  }
}
