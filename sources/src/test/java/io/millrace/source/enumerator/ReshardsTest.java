package io.millrace.source.enumerator;

import static io.millrace.source.Fixtures.position;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.millrace.model.Generation;
import io.millrace.model.GtidSet;
import io.millrace.model.Progress;
import io.millrace.model.Progress.Phase;
import io.millrace.source.Fixtures;
import io.millrace.source.split.Journal;
import io.millrace.source.split.KeyspacePlan;
import io.millrace.source.split.ShardSplit;
import io.millrace.source.split.TablePlan;
import io.millrace.source.split.TableState;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReshardsTest {
  private static final TablePlan TABLE =
      new TablePlan(Fixtures.table("t"), new Generation(1, "run"), true, 0, false);
  private static final Journal MERGE =
      new Journal(List.of("-40", "40-80"), Map.of("-80", position(7)));
  private static final KeyspacePlan PLAN =
      new KeyspacePlan(
          "shop",
          List.of("-40", "40-80", "80-"),
          List.of("t"),
          Map.of(
              "t",
              new KeyspacePlan.Entry(
                  TABLE,
                  Stream.of("-40", "40-80", "80-")
                      .collect(
                          toMap(
                              shard -> shard, shard -> new KeyspacePlan.Since(position(1), null))),
                  TABLE.table().lineage(),
                  Progress.Status.ACTIVE)));

  private static ShardSplit ended(String shard, int epoch, Phase phase, Journal journal) {
    return new ShardSplit(
        "shop",
        shard,
        epoch,
        position(99),
        Map.of("t", new TableState(TABLE, null, phase, position(1), null, 10)),
        Map.of(),
        journal,
        null);
  }

  private static Map<String, ShardSplit> byShard(ShardSplit... splits) {
    return Stream.of(splits).collect(toMap(ShardSplit::shard, split -> split));
  }

  @Test
  void aMergeWaitsForAllItsShardsAndThenOutranksEach() {
    ShardSplit first = ended("-40", 1, Phase.STREAMING, MERGE);
    assertThat(Reshards.join(PLAN, byShard(first))).isEmpty();

    Reshards.Joined joined =
        Reshards.join(PLAN, byShard(first, ended("40-80", 3, Phase.STREAMING, MERGE)))
            .orElseThrow();
    assertThat(joined.plan().shards()).containsExactly("-80", "80-");
    assertThat(joined.plan().tables().get("t").since()).containsOnlyKeys("-80", "80-");
    assertThat(joined.splits())
        .extracting(
            ShardSplit::shard,
            ShardSplit::epoch,
            ShardSplit::position,
            split -> split.tables().get("t").phase())
        .containsExactly(tuple("-80", 4, position(7), Phase.STREAMING));
  }

  @ParameterizedTest
  @EnumSource(value = Phase.class, names = "STREAMING", mode = EnumSource.Mode.EXCLUDE)
  void aTableThatOneShardHasNotFinishedIsCopiedAgain(Phase unfinished) {
    Reshards.Joined joined =
        Reshards.join(
                PLAN,
                byShard(
                    ended("-40", 1, Phase.STREAMING, MERGE), ended("40-80", 1, unfinished, MERGE)))
            .orElseThrow();
    assertThat(joined.splits().get(0).tables().get("t").phase()).isEqualTo(Phase.STALE);
  }

  @Test
  void withoutAJournalTheNewShardsBeginWhereTheyAreAndCopy() {
    Map<String, GtidSet> live = Map.of("-80", position(50), "80-", position(60));
    ShardSplit first = ended("-40", 1, Phase.STREAMING, Journal.LOST);
    assertThat(Reshards.join(PLAN, byShard(first))).isEmpty();
    assertThat(Reshards.skip(PLAN, byShard(first), live)).isEmpty();

    assertThat(
            Reshards.skip(PLAN, byShard(first, ended("40-80", 1, Phase.STREAMING, MERGE)), live)
                .orElseThrow()
                .splits())
        .extracting(
            ShardSplit::shard, ShardSplit::position, split -> split.tables().get("t").phase())
        .containsExactly(tuple("-80", position(50), Phase.STALE));
  }
}
