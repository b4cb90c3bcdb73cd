package io.millrace.source.reader;

import static io.millrace.source.Fixtures.position;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.model.Generation;
import io.millrace.model.Origin;
import io.millrace.model.Progress.Phase;
import io.millrace.model.Progress.Status;
import io.millrace.model.StreamEvent;
import io.millrace.source.Fixtures;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.split.KeyspacePlan;
import io.millrace.source.split.ShardSplit;
import io.millrace.source.split.TablePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ShardStateTest {
  private static final SourceTable TABLE = Fixtures.table("t");

  private final List<String> events = new ArrayList<>();

  private static KeyspacePlan plan(int generation, long since) {
    TablePlan table = new TablePlan(TABLE, new Generation(generation, "c"), true, 0, false);
    Map<String, KeyspacePlan.Since> start =
        Map.of("-80", new KeyspacePlan.Since(position(since), null));
    return new KeyspacePlan(
        "shop",
        List.of("-80"),
        List.of("t"),
        Map.of("t", new KeyspacePlan.Entry(table, start, TABLE.lineage(), Status.ACTIVE)));
  }

  private ShardState adopted(ShardSplit split, KeyspacePlan plan) {
    ShardState state =
        new ShardState(
            split,
            own -> new Origin(own.table().layout("shop"), "-80", 1, own.generation().number()));
    state.adopt(plan, this::record);
    return state;
  }

  private void record(StreamEvent event) {
    events.add(event.getClass().getSimpleName() + " " + event.origin().generation());
  }

  private void readUpTo(ShardState state, long transactions) {
    state.apply(
        new Step.Changes(List.of(), position(transactions), 0, 0, false, Map.of(), Map.of()),
        this::record);
  }

  private static Phase phase(ShardState state) {
    return state.toSplit().tables().get("t").phase();
  }

  @Test
  void aGenerationSkipsItsBacklogAndIsCopiedOnceTheBinlogHasPassedTheSnapshot() {
    ShardState state = adopted(Fixtures.split("-80"), plan(1, 5));
    assertThat(state.binlogTask().tables()).isEmpty();
    assertThat(state.binlogTask().stops()).containsExactly(position(5));
    assertThat(state.nextCopy()).isEmpty();

    readUpTo(state, 5);
    assertThat(state.binlogTask().tables()).containsOnlyKeys("t");
    assertThat(state.nextCopy().orElseThrow().mark()).isEqualTo(position(5));

    state.apply(new Step.CopyEnded("t", position(9), 3), this::record);
    readUpTo(state, 8);
    assertThat(state.snapshotsAhead()).containsExactly(position(9));
    assertThat(events).containsExactly("Layout 1");
    readUpTo(state, 9);
    assertThat(events).containsExactly("Layout 1", "Copied 1");

    state.adopt(plan(1, 5), this::record);
    assertThat(events).hasSize(2);
    adopted(state.toSplit(), plan(1, 5));
    assertThat(events).containsExactly("Layout 1", "Copied 1", "Layout 1", "Copied 1");
  }

  @Test
  void aCopyResumesInItsGenerationAndStartsOverInTheNext() {
    ShardState state = adopted(Fixtures.split("-80"), plan(1, 1));
    state.apply(new Step.CopiedRows("t", List.of(), position(4), "key", 10), this::record);
    assertThat(state.nextCopy().orElseThrow().mark()).isEqualTo(position(4));
    assertThat(adopted(state.toSplit(), plan(1, 1)).nextCopy().orElseThrow().lastKey())
        .isEqualTo("key");
    assertThat(adopted(state.toSplit(), plan(2, 1)).nextCopy().orElseThrow().lastKey()).isNull();
  }

  @Test
  void aChangeDuringTheCopyAsksForTheNextGenerationUntilItComes() {
    ShardState state = adopted(Fixtures.split("-80"), plan(1, 1));
    Map<String, TableUpdate> updates =
        Map.of("t", new TableUpdate(TABLE.renamedTo("u"), null, null));
    state.apply(
        new Step.Changes(List.of(), position(2), 0, 1, false, updates, Map.of()), this::record);
    assertThat(phase(state)).isEqualTo(Phase.STALE);
    assertThat(phase(adopted(state.toSplit(), plan(1, 1)))).isEqualTo(Phase.STALE);
    assertThat(phase(adopted(state.toSplit(), plan(2, 2)))).isEqualTo(Phase.COPYING);
  }
}
