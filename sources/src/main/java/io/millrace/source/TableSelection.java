package io.millrace.source;

import io.millrace.model.Mode;
import io.millrace.model.NameFilter;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to read of one table.
 *
 * @param columns empty for all
 * @param key empty for the table's own
 * @param labels per ENUM or SET column, the true labels, where MySQL shows some as "?"
 * @param includeNewColumns whether later columns are read too, if the source propagates them
 * @param onIncompatible null for the source's own policy
 * @param keepDroppedPartitions whether the rows of dropped and truncated partitions stay
 * @param columnFilter Debezium's column lists, which leave out no column of the key
 */
public record TableSelection(
    String name,
    Mode mode,
    List<String> columns,
    List<String> excludedColumns,
    List<String> key,
    Map<String, List<String>> labels,
    boolean includeNewColumns,
    @Nullable OnIncompatible onIncompatible,
    boolean keepDroppedPartitions,
    @Nullable NameFilter columnFilter)
    implements Serializable {

  public TableSelection {
    columns = List.copyOf(columns);
    excludedColumns = List.copyOf(excludedColumns);
    key = List.copyOf(key);
    labels = Map.copyOf(labels);
  }

  public TableSelection(
      String name,
      Mode mode,
      List<String> columns,
      List<String> excludedColumns,
      List<String> key,
      Map<String, List<String>> labels,
      boolean includeNewColumns,
      @Nullable OnIncompatible onIncompatible,
      boolean keepDroppedPartitions) {
    this(
        name,
        mode,
        columns,
        excludedColumns,
        key,
        labels,
        includeNewColumns,
        onIncompatible,
        keepDroppedPartitions,
        null);
  }

  /** Every column, for a replica. */
  public static TableSelection of(String name) {
    return of(name, Mode.REPLICA);
  }

  /** Every column. */
  public static TableSelection of(String name, Mode mode) {
    return new TableSelection(
        name, mode, List.of(), List.of(), List.of(), Map.of(), true, null, false);
  }

  /** As state keeps it: without the filter, which is long and the same for every table. */
  public TableSelection stored() {
    return new TableSelection(
        name,
        mode,
        columns,
        excludedColumns,
        key,
        labels,
        includeNewColumns,
        onIncompatible,
        keepDroppedPartitions);
  }

  TableSelection under(
      boolean propagateNewColumns, OnIncompatible sourcePolicy, NameFilter filter) {
    return new TableSelection(
        name,
        mode,
        columns,
        excludedColumns,
        key,
        labels,
        includeNewColumns && propagateNewColumns,
        onIncompatible == null ? sourcePolicy : onIncompatible,
        keepDroppedPartitions,
        filter);
  }
}
