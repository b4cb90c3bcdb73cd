package io.millrace.cdc.vitess;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.KeyRange;
import io.millrace.model.LayoutHistory;
import io.millrace.model.Operation;
import io.millrace.model.Origin;
import io.millrace.model.PipelineStop;
import io.millrace.model.Rows;
import io.millrace.model.StreamEvent;
import io.millrace.model.TableLayout;
import io.millrace.source.split.StateSerializer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.junit.jupiter.api.Test;

class TranslatorTest {

  private final List<String> told = new ArrayList<>();
  private Translator translator = new Translator(new TypeChoice(List.of()));

  @Test
  void aGenerationTruncatesOnceAndSilencesOlderRows() {
    Origin old = announce("-80", 1, LayoutHistory.NONE, "a int");
    announce("80-", 1, LayoutHistory.NONE, "a int");
    announce("80-", 2, LayoutHistory.NONE, "b int");
    row(old, "1", "1");
    row(announce("-80", 2, LayoutHistory.NONE, "b int"), "1", "1");
    assertThat(told)
        .containsExactly(
            "create [id, a]",
            "truncate.table",
            "truncate.table",
            "add.column",
            "drop.column",
            "INSERT");
  }

  @Test
  void aRestoreRepeatsOnlyTheChangesSinceTheCheckpointBefore() throws IOException {
    LayoutHistory renamed =
        new LayoutHistory(List.of(), Map.of("b", List.of("a")), Map.of(), List.of(), List.of());
    announce("-80", 1, LayoutHistory.NONE, "a int");
    translator.snapshot();
    announce("-80", 1, renamed, "b int");
    restore();
    announce("80-", 1, LayoutHistory.NONE, "a int");
    announce("-80", 1, renamed, "b int");
    assertThat(told).containsExactly("create [id, a]", "rename.column");

    translator.snapshot();
    restore();
    announce("80-", 1, LayoutHistory.NONE, "a int");
    assertThat(told).containsExactly("create [id, b]");
  }

  @Test
  void aLaggingShardDoesNotNarrowAType() {
    announce("-80", 1, LayoutHistory.NONE, "a int unsigned");
    told.clear();
    announce("-80", 1, LayoutHistory.NONE, "a bigint unsigned");
    row(announce("80-", 1, LayoutHistory.NONE, "a int unsigned"), "1", "4294967295");
    assertThat(told).containsExactly("alter.column.type", "INSERT");
  }

  @Test
  void shardsThatChangeInDifferentWaysStopTheJob() {
    announce("-80", 1, LayoutHistory.NONE, "a decimal(5,2)");
    announce("-80", 1, added("1"), "a decimal(7,2)", "b int");
    assertThatThrownBy(() -> announce("80-", 1, LayoutHistory.NONE, "a decimal(6,3)"))
        .isInstanceOf(PipelineStop.class)
        .hasMessageContainingAll("t.a", "DECIMAL(7, 2)", "DECIMAL(6, 3)");
    assertThatThrownBy(() -> announce("80-", 1, added("2"), "a decimal(5,2)", "b int"))
        .isInstanceOf(PipelineStop.class)
        .hasMessageContaining("t.b");
  }

  @Test
  void aNewKeyStopsTheJob() {
    Origin first = announce("-80", 1, LayoutHistory.NONE, "a int");
    TableLayout rekeyed = new TableLayout("k", "t", first.layout().columns(), List.of("id", "a"));
    told.clear();
    assertThatThrownBy(
            () ->
                send(new StreamEvent.Layout(new Origin(rekeyed, "-80", 1, 2), KeyRange.ALL, true)))
        .hasMessageContaining("from [id] to [id, a]");
    assertThat(told).isEmpty();
  }

  @Test
  void aTableIsDroppedOnce() {
    announce("-80", 1, LayoutHistory.NONE, "a int");
    told.clear();
    for (String shard : List.of("-80", "80-")) {
      send(
          new StreamEvent.Layout(
              new Origin(new TableLayout("k", "t", List.of(), List.of()), shard, 1, 1),
              KeyRange.ofShard(shard),
              true));
    }
    assertThat(told).containsExactly("drop.table");
  }

  private static LayoutHistory added(String fill) {
    return new LayoutHistory(
        List.of(), Map.of(), Map.of("b", new LayoutHistory.Fill(fill)), List.of(), List.of());
  }

  private void restore() throws IOException {
    StateSerializer<KeyspaceSplit> format = new StateSerializer<>(KeyspaceSplit.class);
    byte[] saved = format.serialize(new KeyspaceSplit(List.of(), translator.snapshot()));
    translator = new Translator(new TypeChoice(List.of()));
    translator.restore(format.deserialize(format.getVersion(), saved).tables());
    told.clear();
  }

  private Origin announce(
      String shard, int generation, LayoutHistory history, String... declarations) {
    List<Column> columns =
        Stream.concat(Stream.of("id int"), Stream.of(declarations))
            .map(text -> text.split(" ", 2))
            .map(parts -> new Column(parts[0], new ColumnType(parts[1], null), false, null))
            .toList();
    Origin origin =
        new Origin(
            new TableLayout("k", "t", columns, List.of("id"), history), shard, 1, generation);
    send(new StreamEvent.Layout(origin, KeyRange.ofShard(shard), true));
    return origin;
  }

  private void row(Origin origin, String... values) {
    Rows.Builder rows = new Rows.Builder(origin);
    rows.row(Operation.INSERT, 1, 0, 0);
    rows.image(
        Stream.of(values).mapToInt(String::length).toArray(),
        UTF_8.encode(String.join("", values)));
    send(rows.build());
  }

  private void send(StreamEvent event) {
    translator.translate(event, result -> told.add(describe(result)));
  }

  private static String describe(Event event) {
    if (event instanceof CreateTableEvent create) {
      return "create " + create.getSchema().getColumnNames();
    }
    return event instanceof SchemaChangeEvent change
        ? change.getType().getTag()
        : ((DataChangeEvent) event).op().name();
  }
}
