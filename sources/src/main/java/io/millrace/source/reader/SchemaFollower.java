package io.millrace.source.reader;

import io.millrace.model.Mode;
import io.millrace.source.SourceSettings;
import io.millrace.source.catalog.ShardCatalog.LiveTable;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.ddl.Change;
import io.millrace.source.ddl.Ddl;
import io.millrace.source.ddl.DdlReader;
import io.millrace.source.ddl.Evolution;
import io.millrace.source.ddl.OnlineDdl;
import io.millrace.source.split.StorageId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows one shard's tables through the DDL in its binlog. No I/O; statements are never logged.
 */
final class SchemaFollower {
  static final String SHADOW_PREFIX = "_vt_vrp_";

  private static final Logger LOG = LoggerFactory.getLogger(SchemaFollower.class);

  /** Migrations that are cancelled never cut over, so the oldest are forgotten. */
  private static final int MAX_SHADOWS = 64;

  private final SourceSettings settings;
  private final String shard;
  private final Map<String, TableUpdate> tables;
  private final Map<String, TableUpdate> updated = new TreeMap<>();

  /** Oldest first: a shadow's name ends in the time of its making. */
  private final Map<String, List<String>> shadows =
      new TreeMap<>(
          Comparator.comparing((String name) -> name.substring(Math.max(0, name.length() - 15)))
              .thenComparing(name -> name));

  private @Nullable Map<String, TableUpdate> snapshot;
  private boolean mustEnd;

  /**
   * @param shadows per shadow table of an online DDL, its ALTER statements so far
   */
  SchemaFollower(
      SourceSettings settings,
      String shard,
      Map<String, TableUpdate> tables,
      Map<String, List<String>> shadows) {
    this.settings = settings;
    this.shard = shard;
    this.tables = new TreeMap<>(tables);
    this.shadows.putAll(shadows);
  }

  void onDdl(String statement) {
    Ddl ddl = DdlReader.read(statement);
    if (ddl instanceof Ddl.Alter alter) {
      shadows.computeIfPresent(alter.table(), (name, earlier) -> append(earlier, statement));
      find(alter.table()).ifPresent(table -> alter(table, List.of(alter.changes()), false));
      for (Change change : alter.changes()) {
        if (change instanceof Change.Exchange exchange) {
          find(exchange.table())
              .ifPresent(table -> rewritten(table, "it was exchanged with a partition"));
        }
      }
    } else if (ddl instanceof Ddl.Create create && create.table().startsWith(SHADOW_PREFIX)) {
      shadows.put(create.table(), List.of());
      shadows.keySet().stream()
          .limit(Math.max(0, shadows.size() - MAX_SHADOWS))
          .toList()
          .forEach(shadows::remove);
    } else if (ddl instanceof Ddl.Truncate truncate) {
      find(truncate.table()).ifPresent(table -> rewritten(table, "it was truncated"));
    } else if (ddl instanceof Ddl.Rename rename) {
      rename(rename);
    } else if (ddl instanceof Ddl.Replace replace) {
      replace.names().forEach(shadows::remove);
      replace.names().forEach(name -> leaveOut(name, "it was dropped or replaced"));
    }
  }

  /**
   * Compares the tables with a look that was taken at this position. A difference means a change
   * that came as OTHER, with no text.
   */
  void compare(
      Map<String, LiveTable> live, Map<String, String> storageIds, LongSupplier lastReparent) {
    for (TableUpdate known : List.copyOf(tables.values())) {
      SourceTable table = known.table();
      LiveTable found = live.get(table.name());
      Optional<String> difference =
          found == null
              ? Optional.of("it is gone")
              : table.definition().differenceTo(found.definition());
      StorageId before = known.storage();
      StorageId storage =
          Optional.ofNullable(storageIds.get(table.name()))
              .map(id -> new StorageId(id, null))
              .orElse(null);
      if (known.stale() != null) {
        continue;
      }
      if (difference.isPresent()) {
        leaveOut(table.name(), difference.get());
      } else if (before != null
          && storage != null
          && mayBeReplaced(before, storage, lastReparent)) {
        rewritten(
            table,
            before.isFromServerOf(storage)
                ? "its storage was replaced, as TRUNCATE and EXCHANGE PARTITION do"
                : "a failover hides what an event without text has done");
      } else if (!Objects.equals(before, storage)) {
        update(table, storage, null);
      }
    }
  }

  private static boolean mayBeReplaced(StorageId before, StorageId now, LongSupplier lastReparent) {
    StorageId.Doubt doubt = before.doubt();
    return doubt != null
        && !before.value().equals(now.value())
        && (before.isFromServerOf(now) || !doubt.isAround(lastReparent.getAsLong()));
  }

  /** An event without text may have done anything to any table. */
  void onOther(StorageId.Doubt doubt) {
    for (TableUpdate known : tables().values()) {
      StorageId before = known.storage();
      if (known.stale() == null
          && before != null
          && !doubt.and(before.doubt()).equals(before.doubt())) {
        update(known.table(), new StorageId(before.value(), doubt.and(before.doubt())), null);
      }
    }
  }

  /** After the shard's end no look can settle what an event without text has done. */
  void onReshard(long seconds) {
    for (TableUpdate known : tables().values()) {
      StorageId.Doubt doubt = known.storage() == null ? null : known.storage().doubt();
      if (known.stale() == null && doubt != null && !doubt.isAround(seconds)) {
        rewritten(known.table(), "a reshard hides what an event without text has done");
      }
    }
  }

  void leaveOut(String name, String reason) {
    find(name).ifPresent(table -> update(table, null, reason));
  }

  /** Whether the stream's rules no longer fit. */
  boolean mustEnd() {
    return mustEnd;
  }

  Map<String, TableUpdate> takeUpdates() {
    Map<String, TableUpdate> taken = Map.copyOf(updated);
    updated.clear();
    return taken;
  }

  Map<String, TableUpdate> tables() {
    if (snapshot == null) {
      snapshot = Map.copyOf(tables);
    }
    return snapshot;
  }

  Map<String, List<String>> shadows() {
    return Map.copyOf(shadows);
  }

  /** An online DDL shows only its cut-over, which swaps in a shadow table that was altered. */
  private void rename(Ddl.Rename rename) {
    Map<String, String> cameFrom = new HashMap<>();
    List<String> touched = new ArrayList<>();
    for (Ddl.Rename.Step step : rename.steps()) {
      cameFrom.put(
          step.to(), Objects.requireNonNullElse(cameFrom.remove(step.from()), step.from()));
      touched.addAll(List.of(step.from(), step.to()));
    }
    for (String name : touched.stream().distinct().toList()) {
      Optional<SourceTable> table = find(name);
      String origin = cameFrom.get(name);
      if (table.isEmpty() || name.equals(origin)) {
        continue;
      }
      List<String> alters = origin == null ? null : shadows.get(origin);
      if (alters != null) {
        alter(table.get(), alters.stream().map(SchemaFollower::changesOf).toList(), true);
        // Its storage is now the shadow's, whatever else has passed.
        find(name).ifPresent(swapped -> update(swapped, null, null));
      } else {
        String to =
            cameFrom.keySet().stream()
                .filter(other -> name.equals(cameFrom.get(other)))
                .findFirst()
                .orElse(name);
        update(
            table.get().renamedTo(to),
            null,
            origin == null ? "it was renamed to " + to : "another table was renamed to it");
      }
    }
    touched.forEach(shadows::remove);
  }

  private void alter(SourceTable before, List<List<Change>> statements, boolean online) {
    SourceTable table = before;
    Optional<String> recopy =
        online
            ? OnlineDdl.rewrites(before, statements.stream().flatMap(List::stream).toList())
            : Optional.empty();
    boolean understood = true;
    for (List<Change> changes : statements) {
      Evolution.Outcome outcome =
          Evolution.apply(
              table, changes, settings.selectionOf(table.name(), table.lineage().formerTables()));
      table = outcome.table();
      recopy = recopy.or(outcome::recopy);
      understood &= outcome.understood();
      if (!outcome.notes().isEmpty()) {
        LOG.info(
            "{} changed on shard {}: {}", table.name(), shard, String.join(", ", outcome.notes()));
      }
    }
    if (recopy.isPresent() && understood) {
      rewritten(table, recopy.get());
    } else {
      update(
          table, Objects.requireNonNull(tables.get(table.name())).storage(), recopy.orElse(null));
    }
  }

  /** The columns are known, but the rows have changed with no row events. */
  private void rewritten(SourceTable table, String reason) {
    if (table.mode() == Mode.LOG) {
      LOG.warn(
          "warning [log-gap] The log of {} has no rows for this, on shard {}: {}.",
          table.name(),
          shard,
          reason);
    } else if (table.mode() == Mode.CONNECT) {
      LOG.warn(
          "warning [connect-gap] The target of {} gets no rows for this, on shard {}: {}. Fix: 'millrace resync' appends the table as it is now.",
          table.name(),
          shard,
          reason);
    }
    update(table, null, table.mode().appends() ? null : reason);
  }

  private void update(SourceTable table, @Nullable StorageId storage, @Nullable String stale) {
    TableUpdate next = new TableUpdate(table, storage, stale);
    TableUpdate previous = tables.put(table.name(), next);
    updated.put(table.name(), next);
    snapshot = null;
    mustEnd |= stale != null || previous == null || !previous.table().equals(table);
  }

  private Optional<SourceTable> find(String name) {
    return Optional.ofNullable(tables.get(name))
        .filter(known -> known.stale() == null)
        .map(TableUpdate::table);
  }

  private static List<Change> changesOf(String statement) {
    return DdlReader.read(statement) instanceof Ddl.Alter alter
        ? alter.changes()
        : List.of(new Change.NotUnderstood());
  }

  private static List<String> append(List<String> earlier, String statement) {
    List<String> all = new ArrayList<>(earlier);
    all.add(statement);
    return List.copyOf(all);
  }
}
