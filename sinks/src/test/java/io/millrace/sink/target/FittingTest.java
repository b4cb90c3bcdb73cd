package io.millrace.sink.target;

import static io.millrace.sink.Fixtures.column;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.model.Column;
import io.millrace.model.LayoutHistory;
import io.millrace.model.LayoutHistory.Fill;
import io.millrace.model.Mode;
import io.millrace.model.TableLayout;
import io.millrace.sink.Fixtures;
import io.millrace.sink.OnDrop;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class FittingTest {
  private static final Column ID = column("id", "int", false);
  private static final TargetDesign BEFORE =
      design(LayoutHistory.NONE, ID, column("a", "int", true), column("gone", "int", true));
  private static final TargetDesign AFTER =
      design(
          new LayoutHistory(
              List.of(),
              Map.of("z", List.of("a")),
              Map.of("c", new Fill("7")),
              List.of("gone"),
              List.of()),
          ID,
          column("c", "int", false),
          column("z", "bigint", true));

  private static TargetDesign design(LayoutHistory history, Column... columns) {
    return Fixtures.design(
        new TableLayout("shop", "t", List.of(columns), List.of("id"), history),
        Mode.REPLICA,
        List.of());
  }

  private static ExistingTable table(TargetRecord record) {
    Map<String, String> types = new TreeMap<>();
    record.columns().forEach((name, made) -> types.put(name, made.type()));
    return new ExistingTable("t", "uuid", "", Optional.of(record), types);
  }

  private static Fitting.Plan follow(TargetDesign design, TargetRecord record, String... dropped) {
    return Fitting.withinGeneration(design, table(record), List.of(dropped), OnDrop.APPLY);
  }

  private static List<String> commands(Fitting.Plan plan) {
    assertThat(plan.obstacle()).isEmpty();
    return plan.steps().stream().map(Alteration::command).filter(sql -> !sql.isEmpty()).toList();
  }

  @Test
  void theFirstShardAltersAndTheLastDrops() {
    Fitting.Plan first = follow(AFTER, BEFORE.firstRecord(1));
    assertThat(commands(first))
        .containsExactly(
            "ADD COLUMN `c` Int32 DEFAULT '7' AFTER `id`",
            "RENAME COLUMN `a` TO `z`",
            "MODIFY COLUMN `z` Nullable(Int64)");
    assertThat(commands(follow(BEFORE, first.result()))).isEmpty();
    assertThat(BEFORE.storedIn(new Target.Ready("t", "uuid", first.result())).columns())
        .containsEntry("z", "Nullable(Int64)")
        .doesNotContainKeys("a", "c");
    assertThat(commands(follow(AFTER, first.result(), "gone")))
        .containsExactly("DROP COLUMN `gone`");
  }

  @Test
  void aCrashAfterAnyStatementLeavesJustTheRestToDo() {
    Fitting.Plan whole = follow(AFTER, BEFORE.firstRecord(1), "gone");
    assertThat(whole.steps()).hasSize(4);
    for (int done = 1; done <= 4; done++) {
      Fitting.Plan rest = follow(AFTER, whole.steps().get(done - 1).record(), "gone");
      assertThat(commands(rest)).isEqualTo(commands(whole).subList(done, 4));
      assertThat(rest.result()).isEqualTo(whole.result());
    }
  }

  @Test
  void aReplayFromBeforeADropEndsTheSame() {
    TargetRecord done = follow(AFTER, BEFORE.firstRecord(1), "gone").result();
    Fitting.Plan replayed = follow(BEFORE, done);
    assertThat(commands(replayed)).containsExactly("ADD COLUMN `gone` Nullable(Int32) AFTER `z`");
    assertThat(follow(AFTER, replayed.result(), "gone").result()).isEqualTo(done);
  }

  @Test
  void aReplayLeavesAKeptColumnAlone() {
    LayoutHistory adds =
        new LayoutHistory(List.of(), Map.of(), Map.of("c", new Fill("5")), List.of(), List.of());
    TargetDesign with = design(adds, ID, column("c", "int", true));
    TargetDesign without =
        design(new LayoutHistory(List.of(), Map.of(), Map.of(), List.of("c"), List.of()), ID);
    TargetRecord record = follow(with, design(LayoutHistory.NONE, ID).firstRecord(1)).result();
    record = Fitting.withinGeneration(without, table(record), List.of("c"), OnDrop.KEEP).result();
    assertThat(record.made("c").kept()).isTrue();
    assertThat(commands(Fitting.withinGeneration(with, table(record), List.of(), OnDrop.KEEP)))
        .isEmpty();
  }

  @Test
  void shardsThatFillAColumnDifferentlyNeedARecopy() {
    LayoutHistory other =
        new LayoutHistory(List.of(), Map.of(), Map.of("c", new Fill("8")), List.of(), List.of());
    TargetRecord record = follow(AFTER, BEFORE.firstRecord(1)).result();
    assertThat(follow(design(other, ID, column("c", "int", false)), record).obstacle())
        .contains("the shards came by column c in different ways");
  }

  @Test
  void aNarrowerTypeOrAWiderKeyNeedsAnotherTable() {
    ExistingTable table = table(BEFORE.firstRecord(1));
    TargetDesign narrower = design(LayoutHistory.NONE, ID, column("a", "int", false));
    TargetDesign widerKey = design(LayoutHistory.NONE, column("id", "bigint", false));
    assertThat(Fitting.forNewGeneration(narrower, table, 2, OnDrop.KEEP).obstacle())
        .contains("column a changes from Nullable(Int32) to Int32");
    assertThat(Fitting.forNewGeneration(widerKey, table, 2, OnDrop.KEEP).obstacle())
        .contains("column id changes from Int32 to Int64");
  }
}
