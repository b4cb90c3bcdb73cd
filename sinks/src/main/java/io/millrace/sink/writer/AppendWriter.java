package io.millrace.sink.writer;

import io.millrace.model.Delivery;
import io.millrace.model.Finding;
import io.millrace.model.KeyRange;
import io.millrace.model.Origin;
import io.millrace.model.Records;
import io.millrace.model.StreamEvent.Copied;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Appends one source table's records to the user's own tables. Those have no versions of ours, so
 * the inserts run one after the other. Only the task thread calls it.
 */
final class AppendWriter implements TableBuffer {
  private static final Logger LOG = LoggerFactory.getLogger(AppendWriter.class);

  private record Route(String shard, String database, String table) {
    static Route of(Records records) {
      return new Route(
          records.origin().shard(), records.delivery().database(), records.delivery().table());
    }
  }

  private final TargetWriter.Shared shared;
  private final Map<Delivery, AppendLane> lanes = new HashMap<>();
  private final Map<Route, Delivery> latest = new HashMap<>();
  private final Map<String, Copied> copies = new HashMap<>();
  private CompletableFuture<Void> inserted = CompletableFuture.completedFuture(null);
  private boolean warnedOfDrop;

  private final String table;
  private int generation;

  AppendWriter(TargetWriter.Shared shared, String table) {
    this.table = table;
    this.shared = shared;
  }

  /** If so, what is buffered must be sent first, or a shard's rows could overtake each other. */
  boolean changesLane(Records records) {
    return !latest.getOrDefault(Route.of(records), records.delivery()).equals(records.delivery());
  }

  void add(Records records) {
    latest.put(Route.of(records), records.delivery());
    lanes
        .computeIfAbsent(records.delivery(), delivery -> new AppendLane(table, delivery))
        .add(records, shared.rejected());
    generation = Math.max(generation, records.origin().generation());
  }

  /** The caller has sent what is buffered. */
  void accept(Copied copy) {
    int copied = copy.origin().generation();
    copies.put(copy.origin().shard(), copy);
    List<KeyRange> done =
        copies.values().stream()
            .filter(part -> part.origin().generation() == copied)
            .map(Copied::range)
            .toList();
    if (KeyRange.coverEverything(done)) {
      shared.background().chore(inserted, () -> shared.ledger().markSwept(table, copied));
    }
  }

  void warnOfDrop(Origin origin) {
    if (!warnedOfDrop) {
      warnedOfDrop = true;
      LOG.warn(
          "{}",
          Finding.warning(
              "table-dropped",
              origin.table(),
              "Table "
                  + origin.table()
                  + " has been dropped or renamed. Its target keeps its rows.",
              "drop the target once it is not needed."));
    }
  }

  @Override
  public int bufferedBytes() {
    int bytes = 0;
    for (AppendLane lane : lanes.values()) {
      bytes += lane.bufferedBytes();
    }
    return bytes;
  }

  @Override
  public boolean isInserting() {
    return !inserted.isDone();
  }

  @Override
  public void send() {
    for (AppendLane lane : lanes.values()) {
      int bytes = lane.bufferedBytes();
      if (bytes > 0) {
        inserted =
            shared
                .background()
                .insert(
                    inserted,
                    bytes,
                    shared
                        .breakers()
                        .guarded(table, generation, lane.takeInsert(shared.clickHouse())));
      }
    }
    if (lanes.size() > 1) {
      lanes.keySet().retainAll(Set.copyOf(latest.values()));
    }
  }
}
