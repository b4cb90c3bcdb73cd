package io.millrace.source;

import io.millrace.model.Mode;
import io.millrace.model.NameFilter;
import io.millrace.model.Names;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What a {@link VitessSource} reads. {@link VitessSource.Builder} explains the parts.
 *
 * @param otherTables whether tables that {@code tables} does not name are read too
 * @param includeNewTables whether tables created after the first start are read too
 */
public record SourceSettings(
    String endpoint,
    String keyspace,
    TabletType tabletType,
    Start start,
    List<TableSelection> tables,
    boolean otherTables,
    List<Pattern> excludedTables,
    Mode defaultMode,
    NameFilter tableFilter,
    NameFilter columnFilter,
    boolean propagateNewColumns,
    boolean includeNewTables,
    OnIncompatible onIncompatible,
    Duration retryTimeout,
    VitessAccess access,
    int copyRate,
    boolean copiesFirst,
    boolean positions,
    boolean pausesBrokenTables)
    implements Serializable {

  public SourceSettings {
    tables = List.copyOf(tables);
    excludedTables = List.copyOf(excludedTables);
  }

  public boolean excludes(String table) {
    return !tableFilter.within(keyspace).accepts(table)
        || excludedTables.stream().anyMatch(pattern -> pattern.matcher(table).matches());
  }

  /**
   * The selection under the table's name, or else under an earlier one, with the source's policies.
   */
  public TableSelection selectionOf(String table, List<String> formerNames) {
    return entryOf(table, formerNames)
        .orElse(TableSelection.of(table, defaultMode))
        .under(propagateNewColumns, onIncompatible, columnFilter.within(keyspace).within(table));
  }

  public Optional<TableSelection> entryOf(String table, List<String> formerNames) {
    List<String> typed = tables.stream().map(TableSelection::name).toList();
    Optional<String> found = Names.match(table, typed);
    for (int index = formerNames.size() - 1; index >= 0 && found.isEmpty(); index--) {
      found = Names.match(formerNames.get(index), typed);
    }
    return found.map(name -> tables.get(typed.indexOf(name)));
  }
}
