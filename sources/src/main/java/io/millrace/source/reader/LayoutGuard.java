package io.millrace.source.reader;

import binlogdata.Binlogdata.FieldEvent;
import io.millrace.model.TransientFailure;
import io.millrace.source.catalog.ShardCatalog;
import io.millrace.source.catalog.ShardCatalog.LiveTable;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.vtgate.VitessErrors;
import io.vitess.proto.Query;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Decides whether a stream's rows mean what the stored layout says. A tablet names the values of
 * old rows after the live table, so the right names prove nothing: under lag a value can arrive
 * under its neighbour's. The live table must match the layout before the stream opens, and again
 * when its FIELD event arrives.
 */
final class LayoutGuard {
  private final ShardCatalog catalog;
  private final Map<String, String> createdAtOpening = new HashMap<>();

  LayoutGuard(ShardCatalog catalog) {
    this.catalog = catalog;
  }

  /** Looks at the live tables, and returns those that differ, with the difference. */
  Map<String, String> changed(Collection<SourceTable> tables) {
    Map<String, LiveTable> live = new HashMap<>();
    if (tables.size() > 1) {
      live.putAll(catalog.tables());
    } else {
      tables.forEach(t -> catalog.table(t.name()).ifPresent(found -> live.put(t.name(), found)));
    }
    live.forEach((name, table) -> createdAtOpening.putIfAbsent(name, table.created()));
    Map<String, String> changed = new TreeMap<>();
    for (SourceTable table : tables) {
      difference(table, Optional.ofNullable(live.get(table.name())))
          .ifPresent(how -> changed.put(table.name(), how));
    }
    return changed;
  }

  /** How the table has changed, if it has. Where that is unsure, the stream must open again. */
  Optional<String> check(SourceTable table, FieldEvent event) {
    Optional<LiveTable> live = catalog.table(table.name());
    Optional<String> difference = difference(table, live);
    if (difference.isPresent()) {
      return difference;
    }
    List<String> names = event.getFieldsList().stream().map(Query.Field::getName).toList();
    // An ADD and a DROP leave the layout as it was, but not the creation time.
    if (!names.equals(table.selected())
        || !live.orElseThrow().created().equals(createdAtOpening.get(table.name()))) {
      throw new TransientFailure(
          VitessErrors.SCHEMA_MISMATCH,
          "Table %s was altered on shard %s while it was being read."
              .formatted(table.name(), catalog.shard()),
          VitessErrors.START_AFRESH);
    }
    return Optional.empty();
  }

  private static Optional<String> difference(SourceTable table, Optional<LiveTable> live) {
    return live.isEmpty()
        ? Optional.of("the table is gone")
        : table.definition().differenceTo(live.get().definition());
  }
}
