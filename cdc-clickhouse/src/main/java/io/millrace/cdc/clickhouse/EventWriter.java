package io.millrace.cdc.clickhouse;

import io.millrace.model.PipelineStop;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.target.TargetEditor;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.utils.SchemaUtils;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/**
 * Writes many tables in the task thread, and flushes by size, time, checkpoint and schema change.
 */
final class EventWriter implements SinkWriter<Event> {

  private static final int MAX_BUFFERED_BYTES = 16 << 20;

  private final Destination destination;
  private final WriterInitContext flink;
  private final ClickHouse clickHouse;
  private final Map<TableId, Schema> schemas = new HashMap<>();
  private final Map<TableId, TableWriter> tables = new HashMap<>();
  private long bufferedBytes;
  private boolean timerSet;

  EventWriter(Destination destination, WriterInitContext flink) {
    this.destination = destination;
    this.flink = flink;
    clickHouse = new ClickHouse(destination.connection());
  }

  @Override
  public void write(Event event, Context context) throws InterruptedException {
    try {
      if (event instanceof DataChangeEvent change) {
        add(change);
      } else if (event instanceof SchemaChangeEvent change) {
        flush(false);
        tables.remove(change.tableId());
        schemas.put(
            change.tableId(),
            SchemaUtils.applySchemaChangeEvent(schemas.get(change.tableId()), change));
      }
    } catch (PipelineStop stop) {
      throw new SuppressRestartsException(stop);
    }
  }

  @Override
  public void flush(boolean endOfInput) throws InterruptedException {
    try {
      for (TableWriter table : tables.values()) {
        if (table.bufferedBytes() > 0) {
          destination.newRetry().run(table.takeInsert(clickHouse));
        }
      }
      bufferedBytes = 0;
    } catch (PipelineStop stop) {
      throw new SuppressRestartsException(stop);
    }
  }

  private void add(DataChangeEvent change) throws InterruptedException {
    TableWriter table = writerOf(change.tableId());
    int before = table.bufferedBytes();
    table.add(change);
    bufferedBytes += table.bufferedBytes() - before;
    flink.metricGroup().getNumRecordsSendCounter().inc();
    if (bufferedBytes > MAX_BUFFERED_BYTES) {
      flush(false);
    } else if (!timerSet) {
      setTimer();
    }
  }

  /** Only the writer that gets a table's rows opens it. */
  private TableWriter writerOf(TableId id) throws InterruptedException {
    TableWriter table = tables.get(id);
    if (table == null) {
      TableForm form =
          TableForm.of(
              id, Objects.requireNonNull(schemas.get(id), "rows came before their schema"));
      TargetEditor editor = destination.editorOf(id, clickHouse);
      table = new TableWriter(form, destination.newRetry().call(() -> editor.open(form.layout())));
      tables.put(id, table);
    }
    return table;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
  private void setTimer() {
    timerSet = true;
    ProcessingTimeService time = flink.getProcessingTimeService();
    time.registerTimer(
        time.getCurrentProcessingTime() + destination.flushInterval().toMillis(),
        now -> {
          timerSet = false;
          flush(false);
        });
  }

  @Override
  public void close() {
    clickHouse.close();
  }
}
