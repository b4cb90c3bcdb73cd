package io.millrace.cdc.vitess;

import io.millrace.model.PipelineStop;
import io.millrace.model.TableLayout;
import io.millrace.source.SourceSettings;
import io.millrace.source.catalog.Memory;
import io.millrace.source.catalog.Survey;
import io.millrace.source.vtgate.Vtgate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.source.MetadataAccessor;
import org.jspecify.annotations.Nullable;

/** The selected tables as they are now. A keyspace is a schema, and there are no namespaces. */
record VitessMetadata(SourceSettings settings, TypeChoice types) implements MetadataAccessor {

  @Override
  public List<String> listNamespaces() {
    throw new UnsupportedOperationException("Vitess has no namespaces; a keyspace is a schema.");
  }

  @Override
  public List<String> listSchemas(@Nullable String namespace) {
    return List.of(settings.keyspace());
  }

  @Override
  public List<TableId> listTables(@Nullable String namespace, @Nullable String keyspace) {
    return keyspace == null || keyspace.equals(settings.keyspace())
        ? List.copyOf(layouts().keySet())
        : List.of();
  }

  @Override
  public Schema getTableSchema(TableId table) {
    Map<TableId, TableLayout> layouts = layouts();
    TableLayout layout = layouts.get(table);
    if (layout == null) {
      throw new IllegalArgumentException(
          table + " is not among the source's tables, which are " + layouts.keySet() + ".");
    }
    return SharedSchema.first(layout, 0, types).toSchema();
  }

  private Map<TableId, TableLayout> layouts() {
    try (Vtgate vtgate = new Vtgate(settings)) {
      Survey survey = Survey.of(vtgate, settings, Memory.NONE);
      PipelineStop.onErrors(survey.findings());
      Map<TableId, TableLayout> layouts = new LinkedHashMap<>();
      survey
          .layouts()
          .forEach(
              layout -> layouts.put(TableId.tableId(layout.keyspace(), layout.table()), layout));
      return layouts;
    }
  }
}
