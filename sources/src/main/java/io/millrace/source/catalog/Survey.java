package io.millrace.source.catalog;

import io.millrace.model.Finding;
import io.millrace.model.TableLayout;
import io.millrace.source.SourceSettings;
import io.millrace.source.vtgate.Vtgate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A live keyspace, seen through a source's settings.
 *
 * @param tables the selected tables on which all shards agree; findings may refuse some
 * @param unsettled the selected tables on which shards differ, and how
 * @param existing the name of every table, selected or not
 */
public record Survey(
    String keyspace,
    List<String> shards,
    Map<String, SourceTable> tables,
    Map<String, String> unsettled,
    Map<String, Long> estimatedRows,
    Set<String> existing,
    List<Finding> findings) {

  public static final String NOT_ADOPTED = "table-not-adopted";

  /** Surveys the keyspace as a first start would. */
  public static Survey of(Vtgate vtgate, SourceSettings settings) {
    return of(vtgate, settings, table -> false);
  }

  /**
   * @param isNew whether a table was created after the first start, and so must be named to count
   */
  public static Survey of(Vtgate vtgate, SourceSettings settings, Predicate<String> isNew) {
    return new Surveyor(vtgate, settings, isNew).survey();
  }

  public List<TableLayout> layouts() {
    return tables.values().stream().map(table -> table.layout(keyspace)).toList();
  }
}
