package io.millrace.sink.target;

import static java.util.stream.Collectors.joining;

import io.millrace.model.LayoutHistory;
import io.millrace.model.Mode;
import io.millrace.model.PipelineStop;
import io.millrace.model.TableLayout;
import io.millrace.sink.Replication;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.client.Sql;
import io.millrace.sink.encode.ColumnMapping;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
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
    String pipeline,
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

  /** No source column has this type. */
  static final String TIME_TYPE = "DateTime('UTC')";

  /**
   * @throws PipelineStop if the settings do not fit the layout
   */
  public static TargetDesign of(TableLayout layout, SinkSettings settings) {
    Designer designer = new Designer(layout, settings);
    TargetDesign design = designer.design();
    PipelineStop.onErrors(designer.findings());
    if (design.mode == Mode.REPLICA && !layout.isDropped() && layout.key().isEmpty()) {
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
    mappings.forEach(mapping -> columns.put(mapping.storedName(), mapping.type()));
    columns.putAll(ownColumns);
    return columns;
  }

  /**
   * The design under the names and types that a table has, which another shard may have changed.
   */
  public TargetDesign storedIn(Target.Ready table) {
    TargetRecord record = table.record();
    List<ColumnMapping> stored = new ArrayList<>();
    for (ColumnMapping mapping : mappings) {
      String column = record.columnFor(mapping.column().name()).orElseThrow();
      stored.add(mapping.storedAs(column, record.made(column).type()));
    }
    return new TargetDesign(
        pipeline,
        database,
        table.table(),
        layout,
        mode,
        stored,
        ownColumns,
        sortingKey,
        partitionBy,
        ttl,
        place,
        commitTimeColumn,
        finalView);
  }

  TargetRecord.Owner owner() {
    return new TargetRecord.Owner(pipeline, layout.keyspace(), layout.table(), mode);
  }

  TargetRecord.Storage storage() {
    String items = String.join(", ", sortingKey);
    return new TargetRecord.Storage(
        items.matches("`[^`]*`") ? items : "(" + items + ")", partitionBy, ttl);
  }

  @Nullable String replacementIn(String column) {
    return mappingOf(column).flatMap(ColumnMapping::replacement).orElse(null);
  }

  /** The DEFAULT that shows the rows written before a column was added; none is NULL. */
  Optional<String> defaultOf(String column, LayoutHistory.Fill fill) {
    return Optional.ofNullable(fill.text()).map(mappingOf(column).orElseThrow()::literal);
  }

  TargetRecord firstRecord(int generation) {
    Map<String, TargetRecord.Made> made = new TreeMap<>();
    columns()
        .forEach(
            (column, type) -> made.put(column, new TargetRecord.Made(type, replacementIn(column))));
    return new TargetRecord(owner(), storage(), generation, made, List.of());
  }

  String createTable(int generation, Replication replication) {
    return "CREATE TABLE IF NOT EXISTS %s (%s) ENGINE = %s(%s) ORDER BY %s%s%s"
            .formatted(
                quotedName() + replication.onCluster(),
                structure(),
                replication.engine("ReplacingMergeTree"),
                mode == Mode.REPLICA ? VERSION + ", " + IS_DELETED : VERSION,
                storage().orderBy(),
                partitionBy == null ? "" : " PARTITION BY " + partitionBy,
                ttl == null ? "" : " TTL " + ttl)
        + " SETTINGS allow_nullable_key = 1 COMMENT "
        + Sql.text(firstRecord(generation).toComment());
  }

  /** The columns with their types, as SQL. */
  String structure() {
    return columns().entrySet().stream()
        .map(column -> Sql.name(column.getKey()) + " " + column.getValue())
        .collect(joining(", "));
  }

  String createView(String quotedView, TargetRecord table) {
    String hidden = mode == Mode.LOG ? "" : " EXCEPT (" + VERSION + ", " + IS_DELETED + ")";
    TargetRecord mark = new TargetRecord(table.owner(), table.storage(), 0, Map.of(), List.of());
    return "CREATE OR REPLACE VIEW %s AS (SELECT *%s FROM %s FINAL) COMMENT %s"
        .formatted(quotedView, hidden, quotedName(), Sql.text(mark.toComment()));
  }

  private Optional<ColumnMapping> mappingOf(String column) {
    return mappings.stream().filter(mapping -> mapping.column().name().equals(column)).findFirst();
  }
}
