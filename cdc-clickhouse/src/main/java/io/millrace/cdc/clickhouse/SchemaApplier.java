package io.millrace.cdc.clickhouse;

import io.millrace.model.Column;
import io.millrace.model.PipelineStop;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.target.TargetEditor;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.cdc.common.event.AddColumnEvent;
import org.apache.flink.cdc.common.event.AlterColumnTypeEvent;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.DropColumnEvent;
import org.apache.flink.cdc.common.event.RenameColumnEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEventType;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.exceptions.SchemaEvolveException;
import org.apache.flink.cdc.common.sink.MetadataApplier;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/** Alters targets in Flink CDC's coordinator, once every writer has flushed. */
@SuppressWarnings("try") // The interface's close declares Exception.
final class SchemaApplier implements MetadataApplier {

  private static final long serialVersionUID = 1L;

  private final Destination destination;
  private final EnumSet<SchemaChangeEventType> accepted =
      EnumSet.allOf(SchemaChangeEventType.class);

  SchemaApplier(Destination destination) {
    this.destination = destination;
  }

  @Override
  public MetadataApplier setAcceptedSchemaEvolutionTypes(Set<SchemaChangeEventType> types) {
    accepted.clear();
    accepted.addAll(types);
    return this;
  }

  @Override
  public boolean acceptsSchemaEvolutionType(SchemaChangeEventType type) {
    return accepted.contains(type);
  }

  @Override
  public void applySchemaChange(SchemaChangeEvent event) {
    try (ClickHouse clickHouse = new ClickHouse(destination.connection())) {
      TargetEditor editor = destination.editorOf(event.tableId(), clickHouse);
      destination.newRetry().run(() -> apply(event, editor));
    } catch (PipelineStop stop) {
      throw new SchemaEvolveException(
          event, stop.getMessage(), new SuppressRestartsException(stop));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SchemaEvolveException(event, "The change was interrupted.", e);
    }
  }

  /** Every part is safe to repeat. */
  private static void apply(SchemaChangeEvent event, TargetEditor editor) {
    TableId table = event.tableId();
    switch (event.getType()) {
      case CREATE_TABLE ->
          editor.create(TableForm.of(table, ((CreateTableEvent) event).getSchema()).layout());
      case ADD_COLUMN ->
          ((AddColumnEvent) event).getAddedColumns().forEach(added -> add(table, added, editor));
      case RENAME_COLUMN -> ((RenameColumnEvent) event).getNameMapping().forEach(editor::rename);
      case ALTER_COLUMN_TYPE -> retype((AlterColumnTypeEvent) event, editor);
      case DROP_COLUMN -> ((DropColumnEvent) event).getDroppedColumnNames().forEach(editor::drop);
      case TRUNCATE_TABLE -> editor.truncate();
      case DROP_TABLE -> editor.dropTable();
      case ALTER_TABLE_COMMENT -> {
        // A target's comment holds its record.
      }
    }
  }

  private static void add(
      TableId table, AddColumnEvent.ColumnWithPosition added, TargetEditor editor) {
    String name = added.getAddColumn().getName();
    DataType type = added.getAddColumn().getType();
    String expression = added.getAddColumn().getDefaultValueExpression();
    ColumnForm form = ColumnForm.of(table, name, type);
    Optional<String> fill =
        Optional.ofNullable(expression).flatMap(text -> ColumnForm.constantOf(text, type));
    if (expression != null && fill.isEmpty()) {
      editor.requireNoRowsWithout(
          name, "its default " + expression + " is no constant that ClickHouse can hold");
    }
    editor.add(form.column(), fill.orElse(null));
  }

  private static void retype(AlterColumnTypeEvent event, TargetEditor editor) {
    event
        .getTypeMapping()
        .forEach(
            (name, type) -> {
              Column next = ColumnForm.of(event.tableId(), name, type).column();
              Optional.ofNullable(event.getOldTypeMapping().get(name))
                  .ifPresent(
                      old ->
                          editor.requireLossless(
                              ColumnForm.of(event.tableId(), name, old).column(), next));
              editor.retype(next);
            });
  }
}
