package io.millrace.sink.writer;

import io.millrace.model.DeadLetter;
import io.millrace.model.Finding;
import io.millrace.model.KeyRange;
import io.millrace.model.Mode;
import io.millrace.model.PipelineStop;
import io.millrace.model.Retry;
import io.millrace.model.Rows;
import io.millrace.model.StreamEvent.Copied;
import io.millrace.model.StreamEvent.Layout;
import io.millrace.model.TableLayout;
import io.millrace.sink.InvalidDates;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.encode.ColumnMapping;
import io.millrace.sink.ledger.WriterLedger;
import io.millrace.sink.target.Target;
import io.millrace.sink.target.TargetDesign;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.flink.metrics.Counter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes one generation of one target, and alters it. Only the task thread calls it. */
final class TargetWriter implements TableBuffer {
  private static final Logger LOG = LoggerFactory.getLogger(TargetWriter.class);

  /** What all the targets of a writer share. */
  record Shared(
      SinkSettings settings,
      ClickHouse clickHouse,
      WriterLedger ledger,
      Background background,
      Supplier<Retry> retries,
      Breakers breakers,
      @Nullable Consumer<DeadLetter> rejected) {}

  private final Shared shared;
  private final String table;
  private final int generation;
  private final Counter replacedValues;
  private final Map<String, Layout> layouts = new HashMap<>();
  private final Map<String, Lane> laneOfShard = new HashMap<>();
  private final List<Lane> lanes = new ArrayList<>();
  private final Map<String, Copied> copies = new HashMap<>();
  private final Set<String> warnedOf = new HashSet<>();
  private CompletableFuture<Void> inserted = CompletableFuture.completedFuture(null);
  private @Nullable Fitted fitted;
  private boolean swept;
  private boolean abandoned;

  /** The table after the last fitting, and the design of the layout that it was fitted to. */
  private record Fitted(Target target, Target.Ready ready, List<String> dropped) {}

  TargetWriter(Shared shared, String table, int generation, Counter replacedValues) {
    this.shared = shared;
    this.table = table;
    this.generation = generation;
    this.replacedValues = replacedValues;
  }

  int generation() {
    return generation;
  }

  @Override
  public int bufferedBytes() {
    int bytes = 0;
    for (Lane lane : lanes) {
      bytes += lane.bufferedBytes();
    }
    return bytes;
  }

  @Override
  public boolean isInserting() {
    return !inserted.isDone();
  }

  /** The caller has flushed, so no row of an earlier layout is still on its way. */
  void accept(Layout event) throws InterruptedException {
    TableLayout layout = event.origin().layout();
    layouts
        .values()
        .removeIf(
            old ->
                old.origin().epoch() < event.origin().epoch()
                    && old.range().overlaps(event.range()));
    layouts.put(event.origin().shard(), event);
    List<String> dropped = droppedEverywhere(layout);
    if (!abandoned
        && (fitted == null
            || !fitted.target.design().layout().equals(layout)
            || !fitted.dropped.equals(dropped))) {
      fit(
          new Target(shared.clickHouse, shared.settings, TargetDesign.of(layout, shared.settings)),
          event.copies(),
          dropped);
    }
    rebuildLanes();
  }

  void add(Rows rows) {
    if (abandoned) {
      return;
    }
    Lane lane = laneOfShard.get(rows.origin().shard());
    Layout announced = layouts.get(rows.origin().shard());
    if (lane == null
        || announced == null
        || !announced.origin().layout().equals(rows.origin().layout())) {
      throw new IllegalStateException(rows + " do not have the layout that was announced");
    }
    lane.add(rows, shared.rejected);
  }

  /** Ignores the rest of this generation. */
  void abandon() {
    abandoned = true;
  }

  @Override
  public void send() {
    for (Lane lane : lanes) {
      int bytes = lane.bufferedBytes();
      if (bytes > 0) {
        inserted =
            CompletableFuture.allOf(
                inserted,
                shared.background.insert(
                    bytes,
                    shared.breakers.guarded(
                        table, generation, lane.takeInsert(shared.clickHouse))));
      }
    }
  }

  /** Records a finished copy, and returns whether that completes the generation's. */
  boolean completes(Copied copy) {
    copies.put(copy.origin().shard(), copy);
    return !swept
        && !abandoned
        && KeyRange.coverEverything(copies.values().stream().map(Copied::range).toList());
  }

  /** Sweeps or swaps once what has been sent is stored, so that readers never miss a row. */
  void finishCopy() throws InterruptedException {
    Fitted now = Objects.requireNonNull(fitted);
    TargetDesign design = now.target.design();
    swept = true;
    if (now.ready.table().equals(design.name())) {
      Sweep sweep = new Sweep(design, generation, List.copyOf(copies.values()));
      shared.background.chore(
          inserted,
          () -> {
            // A sweep would delete the rows whose insert was given up.
            if (!shared.breakers.isBroken(table, generation)) {
              sweep.run(shared.clickHouse);
              shared.ledger.markSwept(table, generation);
            }
          });
      return;
    }
    // Inserts name their table, so none may be under way while two tables exchange names.
    shared.background.awaitInFlight(0);
    if (shared.breakers.isBroken(table, generation)) {
      return;
    }
    shared.retries.get().run(() -> now.target.swap(generation));
    fit(now.target, true, now.dropped);
    rebuildLanes();
    shared.retries.get().run(() -> shared.ledger.markSwept(table, generation));
  }

  private void fit(Target target, boolean copying, List<String> dropped)
      throws InterruptedException {
    Retry retry = shared.retries.get();
    Target.Outcome outcome = retry.call(() -> target.fit(generation, copying, dropped));
    if (outcome instanceof Target.Ready ready) {
      if (fitted == null) {
        swept = retry.call(() -> shared.ledger.begin(table, generation, ready.uuid()));
      } else if (!fitted.ready.uuid().equals(ready.uuid())) {
        abandoned = true; // The ledger's UUID shows the source that the rows are lost.
      }
      fitted = new Fitted(target, ready, dropped);
      ready
          .record()
          .columns()
          .forEach(
              (column, made) -> {
                if (made.kept()) {
                  warn(kept(column), column);
                }
              });
    } else if (outcome instanceof Target.NeedsRecopy need) {
      if (target.design().mode() == Mode.LOG) {
        throw new PipelineStop(
            "target-differs",
            table,
            "The log of "
                + table
                + " cannot follow its table or its settings: "
                + need.reason()
                + ".",
            "run 'millrace resync PIPELINE "
                + table
                + "', or rename the log in ClickHouse, and run again.");
      }
      LOG.info("{} needs a new copy: {}.", table, need.reason());
      // Rows may be dropped only once the request is stored.
      retry.run(() -> shared.ledger.requestRecopy(table, generation));
      abandoned = true;
    }
  }

  private void rebuildLanes() {
    lanes.clear();
    laneOfShard.clear();
    if (fitted == null || abandoned) {
      return;
    }
    Target.Ready ready = fitted.ready;
    Map<TableLayout, Lane> byLayout = new HashMap<>();
    layouts.forEach(
        (shard, event) ->
            laneOfShard.put(
                shard,
                byLayout.computeIfAbsent(
                    event.origin().layout(),
                    layout ->
                        new Lane(
                            TargetDesign.of(layout, shared.settings).storedIn(ready),
                            this::onReplaced))));
    lanes.addAll(byLayout.values());
  }

  /** A drop applies with the last shard. */
  private List<String> droppedEverywhere(TableLayout layout) {
    return layout.history().dropped().stream()
        .filter(
            column ->
                KeyRange.coverEverything(
                    layouts.values().stream()
                        .filter(
                            event -> event.origin().layout().history().dropped().contains(column))
                        .map(Layout::range)
                        .toList()))
        .toList();
  }

  private Finding kept(String column) {
    return Finding.warning(
        "column-dropped",
        table,
        "Column %s.%s has been dropped or left out. Its target keeps it, and each value until its row is next written."
            .formatted(table, column),
        "drop it in ClickHouse, or set 'on-drop-column: apply'.");
  }

  private void onReplaced(ColumnMapping mapping) {
    replacedValues.inc();
    String column = mapping.column().name();
    if (!warnedOf.contains("date-replaced " + column)) {
      warn(
          Finding.warning(
              "date-replaced",
              table,
              "Column %s.%s holds dates that ClickHouse cannot, which are %s."
                  .formatted(
                      table,
                      column,
                      mapping.policy() == InvalidDates.NULL ? "written as NULL" : "clamped"),
              "none is needed. To keep such values, give the column 'type: String'."),
          column);
    }
  }

  void warn(Finding finding, String column) {
    if (warnedOf.add(finding.rule() + " " + column)) {
      LOG.warn("{}", finding);
      shared.background.chore(
          CompletableFuture.completedFuture(null),
          () -> shared.ledger.raise(finding, column, generation));
    }
  }
}
