package io.millrace.source.reader;

import binlogdata.Binlogdata.RowChange;
import binlogdata.Binlogdata.RowEvent;
import binlogdata.Binlogdata.VEvent;
import binlogdata.Binlogdata.VEventType;
import io.millrace.model.ByteWriter;
import io.millrace.model.Column;
import io.millrace.model.GtidSet;
import io.millrace.model.Operation;
import io.millrace.model.Origin;
import io.millrace.model.PipelineStop;
import io.millrace.model.RowVersion;
import io.millrace.model.Rows;
import io.millrace.source.value.ImageWriter;
import io.millrace.source.vtgate.VitessErrors;
import io.vitess.proto.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns one shard's binlog events into batches, and knows the last position that is safe to resume
 * from. It holds no transaction back: rows are numbered as they come, the same on every replay.
 */
final class BinlogDecoder {
  private final String shard;
  private final Map<String, Table> tables = new HashMap<>();
  private final List<Table> withRows = new ArrayList<>();
  private final Set<Table> changed = new LinkedHashSet<>();
  private final ByteWriter scratch = new ByteWriter();
  private GtidSet position;
  private @Nullable GtidSet announced;
  private boolean inTransaction;
  private boolean repeated;
  private long transaction;
  private long commitSeconds;
  private long bytes;

  private static final class Table {
    final Origin origin;
    final ImageWriter images;
    final int[] notNull;
    final boolean positions;
    Rows.@Nullable Builder batch;
    long ordinal;

    Table(Origin origin, ImageWriter images, boolean positions) {
      this.positions = positions;
      this.origin = origin;
      this.images = images;
      List<Column> columns = origin.layout().columns();
      notNull =
          IntStream.range(0, columns.size()).filter(i -> !columns.get(i).nullable()).toArray();
    }
  }

  BinlogDecoder(String shard, GtidSet position) {
    this.shard = shard;
    this.position = position;
  }

  /** Rows of a table are accepted once its FIELD event has been checked. */
  void trust(Origin origin, ImageWriter images, boolean positions) {
    tables.putIfAbsent(origin.table(), new Table(origin, images, positions));
  }

  void accept(VEvent event) {
    repeated =
        event.getType() == VEventType.DDL && announced != null && position.contains(announced);
    switch (event.getType()) {
      case BEGIN -> begin();
      case ROW -> addRows(event);
      case VGTID -> announced = GtidSet.parse(event.getVgtid().getShardGtids(0).getGtid());
      case COMMIT -> commit(event);
      case DDL, OTHER -> {
        // CREATE ... AS SELECT puts these inside a transaction, before its rows.
        if (!inTransaction) {
          commit(event);
        }
      }

      default -> {}
    }
  }

  /** The last complete transaction. */
  GtidSet position() {
    return position;
  }

  /** When that transaction was committed, in seconds since 1970; 0 before the first. */
  long commitSeconds() {
    return commitSeconds;
  }

  /** Whether the last event was a DDL that the position already contained. */
  boolean hasRepeated() {
    return repeated;
  }

  /** Whether rows have been read that {@link #position} does not cover. */
  boolean hasOpenRows() {
    return !changed.isEmpty();
  }

  long bufferedBytes() {
    return bytes;
  }

  List<Rows> drain() {
    List<Rows> batches = new ArrayList<>();
    for (Table table : withRows) {
      if (table.batch != null) {
        batches.add(table.batch.build());
        table.batch = null;
      }
    }
    withRows.clear();
    scratch.clear();
    bytes = 0;
    return batches;
  }

  private void begin() {
    // vtgate starts an open transaction again when it changes tablets.
    inTransaction = true;
    changed.clear();
    announced = null;
    transaction = position.count() + 1;
  }

  private void commit(VEvent event) {
    if (!changed.isEmpty() && (announced == null || position.contains(announced))) {
      List<String> names = changed.stream().map(table -> table.origin.table()).toList();
      throw stop(
          "rows-without-gtid",
          names.get(0),
          "rows of "
              + String.join(", ", names)
              + " arrived with no new GTID, so they cannot be put in order. A table that is not"
              + " InnoDB, or a tagged GTID, does that.",
          "use InnoDB and untagged GTIDs. Then " + VitessErrors.START_AFRESH);
    }
    if (announced != null) {
      position = announced;
    } else if (!event.getEventGtid().isEmpty()) {
      // A commit outside InnoDB has no VGTID, and without it the shard would never look caught up.
      position = position.union(GtidSet.parse(event.getEventGtid()));
    }
    commitSeconds = event.getTimestamp();
    announced = null;
    inTransaction = false;
    changed.clear();
  }

  private void addRows(VEvent envelope) {
    RowEvent event = envelope.getRowEvent();
    Table table = tableNamed(event.getTableName());
    if (!inTransaction) {
      throw new IllegalStateException("rows of " + event.getTableName() + " outside a transaction");
    }
    if (changed.add(table)) {
      table.ordinal = 0;
    }
    Rows.Builder batch = table.batch;
    if (batch == null) {
      // Large batches are mostly of one table, so one buffer is worth keeping.
      batch = new Rows.Builder(table.origin, withRows.isEmpty() ? scratch : new ByteWriter());
      table.batch = batch;
      withRows.add(table);
    }
    if (table.positions) {
      batch.position(transaction, () -> position.union(GtidSet.parse(envelope.getEventGtid())));
    }
    int sizeBefore = batch.sizeInBytes();
    for (RowChange change : event.getRowChangesList()) {
      addRow(table, change, batch, envelope.getTimestamp());
    }
    bytes += batch.sizeInBytes() - sizeBefore;
  }

  private void addRow(Table table, RowChange change, Rows.Builder batch, long seconds) {
    if (change.hasDataColumns() || change.hasJsonPartialValues()) {
      throw partialImage(table);
    }
    if (table.ordinal >= RowVersion.MAX_CHANGES) {
      throw stop(
          "transaction-too-large",
          table.origin.table(),
          "one transaction changes " + table.origin.table() + " more than 2^31 times.",
          VitessErrors.START_AFRESH);
    }
    Operation operation =
        !change.hasAfter()
            ? Operation.DELETE
            : change.hasBefore() ? Operation.UPDATE : Operation.INSERT;
    batch.row(operation, transaction, table.ordinal++, seconds);
    if (operation.hasBefore()) {
      addImage(table, change.getBefore(), batch);
    }
    if (operation.hasAfter()) {
      addImage(table, change.getAfter(), batch);
    }
  }

  private void addImage(Table table, Query.Row row, Rows.Builder batch) {
    table.images.write(row, batch);
    // Vitess does not mark a partial before image; the values that it lacks look like NULL.
    for (int column : table.notNull) {
      if (row.getLengths(column) < 0) {
        throw partialImage(table);
      }
    }
  }

  private Table tableNamed(String name) {
    Table table = tables.get(name);
    if (table == null) {
      throw new IllegalStateException("rows of " + name + " arrived before its FIELD event");
    }
    return table;
  }

  private PipelineStop partialImage(Table table) {
    return stop(
        "partial-row-image",
        table.origin.table(),
        "a change to "
            + table.origin.table()
            + " was logged with a partial row image (binlog_row_image MINIMAL or NOBLOB, or"
            + " PARTIAL_JSON), so some of its values are unknown.",
        VitessErrors.FULL_ROW_IMAGES
            + " Then run 'millrace resync PIPELINE "
            + table.origin.table()
            + "', and run again.");
  }

  private PipelineStop stop(String rule, String table, String cause, String fix) {
    return new PipelineStop(
        rule, table, "On shard " + shard + " after " + position + ", " + cause, fix);
  }
}
