package io.millrace.source.catalog;

import io.millrace.model.Finding;
import io.millrace.model.TableLayout;
import io.millrace.source.SourceSettings;
import io.millrace.source.vtgate.Vtgate;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A live keyspace, seen through a source's settings.
 *
 * @param tables the selected tables on which all shards agree; findings may refuse some
 * @param unsettled the selected tables on which shards differ, and how
 * @param wanted every table that is to be read, refused or not
 * @param existing the name of every table, selected or not
 */
public record Survey(
    String keyspace,
    List<String> shards,
    Map<String, SourceTable> tables,
    Map<String, String> unsettled,
    Map<String, Long> estimatedRows,
    Set<String> wanted,
    Set<String> existing,
    List<Finding> findings) {

  public static final String TABLE_NOT_ADOPTED = "table-not-adopted";
  public static final String COLUMN_NOT_ADOPTED = "column-not-adopted";

  public static Survey of(Vtgate vtgate, SourceSettings settings, Memory memory) {
    return new Surveyor(vtgate, settings, memory).survey();
  }

  public List<TableLayout> layouts() {
    return tables.values().stream().map(table -> table.layout(keyspace)).toList();
  }
}
