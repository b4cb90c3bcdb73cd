package io.millrace.source.catalog;

import static java.util.stream.Collectors.groupingBy;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.PipelineStop;
import io.millrace.model.TransientFailure;
import io.millrace.source.vtgate.MySql;
import io.millrace.source.vtgate.ResultRow;
import io.millrace.source.vtgate.Vtgate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a shard's schema from its primary, which is never behind the tablet that streams. */
public record ShardCatalog(Vtgate vtgate, String shard) {
  private static final Pattern ENCODED = Pattern.compile("@(\\p{XDigit}{4})");

  /**
   * @param created changes with most ALTERs, so it shows two that undo each other
   */
  public record LiveTable(TableDefinition definition, String created, String comment) {}

  /** A foreign key whose actions change the child's rows. */
  record Cascade(String child, String constraint, String parent, String actions) {}

  public Map<String, LiveTable> tables() {
    return tablesWhere("");
  }

  public Optional<LiveTable> table(String name) {
    return Optional.ofNullable(tablesWhere(" and table_name = " + MySql.text(name)).get(name));
  }

  /**
   * For each table, a text that changes when its storage is replaced, as by TRUNCATE or EXCHANGE
   * PARTITION. It starts with the server's UUID, since the ids are that server's own.
   */
  public Map<String, String> storageIds() {
    Map<String, String> ids = new TreeMap<>();
    for (ResultRow row :
        vtgate.queryPrimary(
            shard,
            "select substring_index(substring_index(name, '/', -1), '#', 1), @@global.server_uuid,"
                + " sum(table_id) from information_schema.innodb_tables"
                + " where substring_index(name, '/', 1) = replace(database(), '-', '@002d') group by 1")) {
      // InnoDB writes punctuation in a name as "@" and its code.
      String name =
          ENCODED
              .matcher(row.text(0))
              .replaceAll(
                  code ->
                      Matcher.quoteReplacement(
                          Character.toString(Integer.parseInt(code.group(1), 16))));
      ids.put(name, row.text(1) + " " + row.text(2));
    }
    return ids;
  }

  /** Queries Vitess's own tables. A host that hides them reads as having no rows there. */
  public List<ResultRow> sidecar(String sql) {
    try {
      return vtgate.queryPrimary(shard, sql);
    } catch (PipelineStop denied) {
      return List.of();
    } catch (TransientFailure failure) {
      if (failure.finding().cause().matches(".*(errno (1044|1049|1142|1146)|VT05003).*")) {
        return List.of();
      }
      throw failure;
    }
  }

  /** How long MySQL keeps a binlog; zero for ever. */
  public Duration binlogRetention() {
    ResultRow row = vtgate.queryPrimary(shard, "select @@global.binlog_expire_logs_seconds").get(0);
    return Duration.ofSeconds(Long.parseLong(row.text(0)));
  }

  /** Whether a table was created or altered so recently that a serving replica may not know yet. */
  public boolean changedLately() {
    return !select("1", "tables", " and create_time > now() - interval 1 hour limit 1").isEmpty();
  }

  Map<String, Long> estimatedRows() {
    Map<String, Long> rows = new TreeMap<>();
    for (ResultRow row : select("table_name, ifnull(table_rows, 0)", "tables", "")) {
      rows.put(row.text(0), Long.parseLong(row.text(1)));
    }
    return rows;
  }

  List<Cascade> cascades() {
    List<Cascade> cascades = new ArrayList<>();
    for (ResultRow row :
        vtgate.queryPrimary(
            shard,
            "select table_name, constraint_name, referenced_table_name, delete_rule, update_rule"
                + " from information_schema.referential_constraints"
                + " where constraint_schema = database() order by 1, 2")) {
      String actions = action("DELETE", row.text(3)) + action("UPDATE", row.text(4));
      if (!actions.isEmpty()) {
        cascades.add(new Cascade(row.text(0), row.text(1), row.text(2), actions.strip()));
      }
    }
    return cascades;
  }

  /** The server's settings under which the binlog lacks values, as "name=value". */
  List<String> partialImageSettings() {
    ResultRow row =
        vtgate
            .queryPrimary(
                shard,
                "select @@global.binlog_format, @@global.binlog_row_image,"
                    + " @@global.binlog_row_value_options")
            .get(0);
    List<String> names = List.of("binlog_format", "binlog_row_image", "binlog_row_value_options");
    List<String> needed = List.of("ROW", "FULL", "");
    List<String> wrong = new ArrayList<>();
    for (int index = 0; index < names.size(); index++) {
      if (!row.text(index).equalsIgnoreCase(needed.get(index))) {
        wrong.add(names.get(index) + "=" + row.text(index));
      }
    }
    return wrong;
  }

  private static String action(String event, String rule) {
    return rule.equals("RESTRICT") || rule.equals("NO ACTION") ? "" : " ON " + event + " " + rule;
  }

  private Map<String, LiveTable> tablesWhere(String condition) {
    Map<String, List<ResultRow>> columns =
        byFirstColumn(
            selectAll(
                "table_name, column_name, column_type, character_set_name, is_nullable,"
                    + " column_default, generation_expression",
                "columns",
                condition + " order by cast(table_name as binary), ordinal_position"));
    Map<String, List<ResultRow>> keyParts =
        byFirstColumn(
            selectAll(
                "table_name, index_name, column_name, sub_part, nullable",
                "statistics",
                condition
                    + " and non_unique = 0 order by cast(table_name as binary), index_name, seq_in_index"));
    Map<String, LiveTable> tables = new TreeMap<>();
    // Last, so that a DDL between these queries shows in the creation time.
    for (ResultRow row :
        select(
            "table_name, table_type, engine, create_time, table_comment, table_collation",
            "tables",
            condition)) {
      String name = row.text(0);
      List<ResultRow> key = bestKey(keyParts.getOrDefault(name, List.of()));
      TableDefinition definition =
          new TableDefinition(
              name,
              row.text(1).equals("BASE TABLE") ? row.text(2) : TableDefinition.VIEW,
              row.text(5).split("_")[0],
              columns.getOrDefault(name, List.of()).stream().map(ShardCatalog::column).toList(),
              key.isEmpty() ? "" : key.get(0).text(1),
              key.stream().map(part -> part.text(2)).toList(),
              key.stream().anyMatch(part -> part.textOrNull(3) != null),
              columns.getOrDefault(name, List.of()).stream()
                  .anyMatch(column -> !column.text(6).isEmpty()));
      tables.put(name, new LiveTable(definition, row.text(3), row.text(4)));
    }
    return tables;
  }

  private static Column column(ResultRow row) {
    return new Column(
        row.text(1),
        new ColumnType(row.text(2), row.textOrNull(3)),
        row.text(4).equals("YES"),
        row.textOrNull(5));
  }

  /** The primary key, or else the shortest unique key without a nullable part or an expression. */
  private static List<ResultRow> bestKey(List<ResultRow> parts) {
    return parts.stream().collect(groupingBy(part -> part.text(1))).values().stream()
        .filter(key -> key.stream().allMatch(p -> p.textOrNull(2) != null && p.text(4).isEmpty()))
        .min(
            Comparator.comparing((List<ResultRow> key) -> !key.get(0).text(1).equals("PRIMARY"))
                .thenComparingInt(List::size)
                .thenComparing(key -> key.get(0).text(1)))
        .orElse(List.of());
  }

  /**
   * In pages, where a host caps the rows of one query. A DDL between them shows as any between two
   * queries does.
   */
  private List<ResultRow> selectAll(String columns, String view, String ordered) {
    int size = vtgate.maxRows();
    List<ResultRow> rows = new ArrayList<>();
    for (int offset = 0; rows.size() == offset; offset += size) {
      rows.addAll(select(columns, view, ordered + " limit " + offset + ", " + size));
    }
    return rows;
  }

  private List<ResultRow> select(String columns, String view, String rest) {
    return vtgate.queryPrimary(
        shard,
        "select %s from information_schema.%s where table_schema = database()%s"
            .formatted(columns, view, rest));
  }

  private static Map<String, List<ResultRow>> byFirstColumn(List<ResultRow> rows) {
    return rows.stream().collect(groupingBy(row -> row.text(0)));
  }
}
