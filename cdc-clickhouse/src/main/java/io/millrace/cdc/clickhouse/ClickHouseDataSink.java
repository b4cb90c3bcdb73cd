package io.millrace.cdc.clickhouse;

import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.function.HashFunction;
import org.apache.flink.cdc.common.function.HashFunctionProvider;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.sink.DataSink;
import org.apache.flink.cdc.common.sink.EventSinkProvider;
import org.apache.flink.cdc.common.sink.FlinkSinkProvider;
import org.apache.flink.cdc.common.sink.MetadataApplier;
import org.jspecify.annotations.Nullable;

/** Flink CDC's view of the sink. */
record ClickHouseDataSink(Destination destination) implements DataSink {

  @Override
  public EventSinkProvider getEventSinkProvider() {
    return FlinkSinkProvider.of(new EventSink(destination));
  }

  @Override
  public MetadataApplier getMetadataApplier() {
    return new SchemaApplier(destination);
  }

  @Override
  public HashFunctionProvider<DataChangeEvent> getDataChangeEventHashFunctionProvider() {
    return new ByTable();
  }

  private record EventSink(Destination destination) implements Sink<Event> {
    @Override
    public SinkWriter<Event> createWriter(WriterInitContext context) {
      return new EventWriter(destination, context);
    }
  }

  /** One writer owns each table, so its counter orders all changes, those of a key included. */
  private record ByTable() implements HashFunctionProvider<DataChangeEvent> {
    @Override
    public HashFunction<DataChangeEvent> getHashFunction(@Nullable TableId table, Schema schema) {
      return event -> event.tableId().getTableName().hashCode() & Integer.MAX_VALUE;
    }
  }
}
