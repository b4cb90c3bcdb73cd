package io.millrace.cdc.clickhouse;

import io.millrace.model.ByteWriter;
import io.millrace.model.Operation;
import io.millrace.model.Origin;
import io.millrace.model.Rows;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.encode.ColumnMapping;
import io.millrace.sink.target.TargetEditor;
import io.millrace.sink.writer.Lane;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.OperationType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Buffers the rows of one table and schema. A row's version is the generation that opening the
 * table has stored, and a counter, so that a replay beats all that was written before it.
 */
final class TableWriter {

  private static final Logger LOG = LoggerFactory.getLogger(TableWriter.class);

  private final List<ColumnForm> columns;
  private final Origin origin;
  private final Lane lane;
  private final Set<String> warnedOf = new HashSet<>();
  private final ByteWriter values = new ByteWriter();
  private long counter;

  TableWriter(TableForm form, TargetEditor.Opened target) {
    columns = form.columns();
    origin = new Origin(target.design().layout(), "", 1, target.generation());
    lane = new Lane(target.design(), this::onReplaced);
  }

  void add(DataChangeEvent event) {
    // Some upstreams give an update no old row.
    Operation operation =
        event.op() == OperationType.DELETE
            ? Operation.DELETE
            : event.before() == null ? Operation.INSERT : Operation.UPDATE;
    Rows.Builder row = new Rows.Builder(origin);
    row.row(operation, ++counter, 0, 0);
    if (operation.hasBefore()) {
      addImage(event.before(), row);
    }
    if (operation.hasAfter()) {
      addImage(event.after(), row);
    }
    lane.add(row.build(), null);
  }

  int bufferedBytes() {
    return lane.bufferedBytes();
  }

  Runnable takeInsert(ClickHouse clickHouse) {
    return lane.takeInsert(clickHouse);
  }

  private void addImage(RecordData record, Rows.Builder row) {
    if (record.getArity() != columns.size()) {
      throw new IllegalStateException(
          "a row of "
              + origin.table()
              + " has "
              + record.getArity()
              + " values, and its schema "
              + columns.size());
    }
    int[] lengths = new int[columns.size()];
    values.truncate(0);
    for (int column = 0; column < lengths.length; column++) {
      if (record.isNullAt(column)) {
        lengths[column] = -1;
      } else {
        byte[] value = columns.get(column).printer().print(record, column);
        lengths[column] = value.length;
        values.write(value);
      }
    }
    row.image(lengths, ByteBuffer.wrap(values.toArray()));
  }

  private void onReplaced(ColumnMapping mapping) {
    if (warnedOf.add(mapping.storedName())) {
      LOG.warn(
          "[date-replaced] Column {}.{} holds dates that ClickHouse cannot, to which on-invalid-date applies.",
          origin.table(),
          mapping.storedName());
    }
  }
}
