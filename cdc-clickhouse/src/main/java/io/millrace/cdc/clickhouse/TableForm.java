package io.millrace.cdc.clickhouse;

import io.millrace.model.PipelineStop;
import io.millrace.model.TableLayout;
import java.util.List;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;

/** A table of Flink CDC's as the sink's layout. */
record TableForm(TableLayout layout, List<ColumnForm> columns) {

  static TableForm of(TableId table, Schema schema) {
    if (schema.primaryKeys().isEmpty()) {
      throw new PipelineStop(
          "no-key",
          table.getTableName(),
          "Table "
              + table
              + " has no primary key, so neither a replay nor a delete could find its rows.",
          "give it 'primary-keys' in a transform, or leave it out.");
    }
    List<ColumnForm> columns =
        schema.getColumns().stream()
            .map(column -> ColumnForm.of(table, column.getName(), column.getType()))
            .toList();
    return new TableForm(
        new TableLayout(
            Destination.ownerOf(table),
            table.getTableName(),
            columns.stream().map(ColumnForm::column).toList(),
            schema.primaryKeys()),
        columns);
  }
}
