package io.millrace.sink.target;

import static java.util.stream.Collectors.joining;

import io.millrace.model.Mode;
import io.millrace.model.PipelineStop;
import io.millrace.model.TableLayout;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.client.Sql;
import io.millrace.sink.encode.ColumnMapping;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The ClickHouse table for a source table.
 *
 * @param mappings one per source column, in the layout's order
 * @param ownColumns the names and types of the columns that follow them
 * @param sortingKey SQL
 * @param partitionBy SQL
 * @param ttl SQL
 * @param place the source columns that decide where a row is stored and when it expires
 */
public record TargetDesign(
    String database,
    String name,
    TableLayout layout,
    Mode mode,
    List<ColumnMapping> mappings,
    Map<String, String> ownColumns,
    List<String> sortingKey,
    @Nullable String partitionBy,
    @Nullable String ttl,
    List<String> place,
    @Nullable String commitTimeColumn,
    @Nullable String finalView) {
  public static final String VERSION = "_version";
  public static final String IS_DELETED = "_is_deleted";
  public static final String OPERATION = "_op";
  public static final String SHARD = "_shard";
  public static final String ROW_NUMBER = "_row";
  public static final String COMMIT_TIME = "_commit_time";

  /**
   * @throws PipelineStop if the settings do not fit the layout
   */
  public static TargetDesign of(TableLayout layout, SinkSettings settings) {
    Designer designer = new Designer(layout, settings);
    TargetDesign design = designer.design();
    PipelineStop.onErrors(designer.findings());
    if (design.mode == Mode.REPLICA && layout.key().isEmpty()) {
      throw new PipelineStop(
          "no-key",
          layout.table(),
          "A replica of " + layout.table() + " needs a key.",
          "store it as a log.");
    }
    return design;
  }

  public String quotedName() {
    return Sql.table(database, name);
  }

  /** Names and types, in the order in which rows are written. */
  public Map<String, String> columns() {
    Map<String, String> columns = new LinkedHashMap<>();
    mappings.forEach(mapping -> columns.put(mapping.column().name(), mapping.type()));
    columns.putAll(ownColumns);
    return columns;
  }

  Ownership ownership(String pipeline) {
    return new Ownership(pipeline, layout.keyspace(), layout.table(), mode, storage());
  }

  String createTable(String pipeline) {
    String columnList =
        columns().entrySet().stream()
            .map(
                column ->
                    "%s %s COMMENT %s"
                        .formatted(
                            Sql.name(column.getKey()),
                            column.getValue(),
                            Sql.text(Ownership.COLUMN_COMMENT)))
            .collect(joining(", "));
    return "CREATE TABLE IF NOT EXISTS %s (%s) ENGINE = ReplacingMergeTree(%s) %s"
            .formatted(
                quotedName(),
                columnList,
                mode == Mode.REPLICA ? VERSION + ", " + IS_DELETED : VERSION,
                storage())
        + " SETTINGS allow_nullable_key = 1 COMMENT "
        + Sql.text(ownership(pipeline).toComment());
  }

  String createView(String view, String pipeline) {
    List<String> shown =
        columns().keySet().stream()
            .filter(column -> mode == Mode.LOG || !List.of(VERSION, IS_DELETED).contains(column))
            .toList();
    return "CREATE OR REPLACE VIEW %s AS (SELECT %s FROM %s FINAL) COMMENT %s"
        .formatted(
            Sql.table(database, view),
            Sql.names(shown),
            quotedName(),
            Sql.text(ownership(pipeline).toComment()));
  }

  private String storage() {
    return "ORDER BY ("
        + String.join(", ", sortingKey)
        + ")"
        + (partitionBy == null ? "" : " PARTITION BY " + partitionBy)
        + (ttl == null ? "" : " TTL " + ttl);
  }
}
