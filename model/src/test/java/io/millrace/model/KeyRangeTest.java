package io.millrace.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyRangeTest {
  @ParameterizedTest
  @CsvSource({
    "-80,'',8",
    "80-,8,''",
    "4000-C080,4,c08",
    "00-08,'',08",
    "-,'',''",
    "0,'',''",
    "main,'',''"
  })
  void readsShardNames(String shard, String start, String end) {
    assertThat(KeyRange.ofShard(shard)).isEqualTo(new KeyRange(start, end));
  }

  @Provide
  Arbitrary<List<List<Integer>>> eighths() {
    return Arbitraries.integers()
        .between(0, 8)
        .set()
        .ofSize(2)
        .map(ends -> ends.stream().sorted().toList())
        .list()
        .ofMaxSize(7);
  }

  @Property(seed = "1")
  void coversEverythingOnlyWithoutAGap(@ForAll("eighths") List<List<Integer>> spans) {
    BitSet covered = new BitSet();
    List<KeyRange> ranges = new ArrayList<>();
    for (List<Integer> span : spans) {
      covered.set(span.get(0), span.get(1));
      ranges.add(KeyRange.ofShard(bound(span.get(0)) + "-" + bound(span.get(1))));
    }
    assertThat(KeyRange.coverEverything(ranges)).isEqualTo(covered.cardinality() == 8);
  }

  @Test
  void comparesBoundsOfDifferentLengths() {
    assertThat(
            KeyRange.coverEverything(List.of(KeyRange.ofShard("8000-"), KeyRange.ofShard("-80"))))
        .isTrue();
    assertThat(
            KeyRange.coverEverything(List.of(KeyRange.ofShard("8001-"), KeyRange.ofShard("-80"))))
        .isFalse();
  }

  private static String bound(int eighth) {
    return eighth % 8 == 0 ? "" : Integer.toHexString(eighth * 32);
  }
}
