package io.millrace.source.enumerator;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.source.Fixtures;
import io.millrace.source.split.ShardSplit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class AssignmentsTest {
  @Property(seed = "1", tries = 100)
  void dealsEachShardOnceAndEvenly(
      @ForAll @IntRange(min = 1, max = 16) int count,
      @ForAll @IntRange(min = 1, max = 6) int readers) {
    List<String> shards = IntStream.range(0, count).mapToObj(Integer::toString).toList();
    Assignments assignments = new Assignments();
    assignments.add(shards.stream().map(Fixtures::split).toList());

    List<ShardSplit> dealt = new ArrayList<>();
    for (int reader = 0; reader < readers; reader++) {
      List<ShardSplit> taken = assignments.takeFor(reader, readers, shards);
      assertThat(taken).hasSizeBetween(count / readers, (count + readers - 1) / readers);
      dealt.addAll(taken);
    }
    assertThat(dealt).extracting(ShardSplit::shard).containsExactlyInAnyOrderElementsOf(shards);
    assertThat(assignments.waiting()).isEmpty();
  }

  @Test
  void aReturnedSplitWaitsForItsOwnReader() {
    List<String> shards = List.of("-80", "80-");
    ShardSplit returned = Fixtures.split("80-");
    Assignments assignments = new Assignments();
    assignments.add(List.of(returned));

    assertThat(assignments.takeFor(0, 2, shards)).isEmpty();
    assertThat(assignments.waiting()).containsExactly(returned);
    assertThat(assignments.takeFor(1, 2, shards)).containsExactly(returned);
  }
}
