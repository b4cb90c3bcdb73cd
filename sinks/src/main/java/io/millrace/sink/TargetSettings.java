package io.millrace.sink;

import io.millrace.model.Mode;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one source table is stored.
 *
 * @param target null for the source table's name
 * @param orderBy columns or expressions that come before the key in the sorting key
 * @param partitionBy an expression
 * @param ttl an expression for the moment at which a row expires
 * @param commitTimeColumn the name of a column for each row's commit time
 * @param finalView the name of a view that applies FINAL
 * @param onDropColumn null for the sink's own policy
 * @param onDropTable null for the sink's own policy
 */
public record TargetSettings(
    String table,
    Mode mode,
    @Nullable String target,
    List<String> orderBy,
    @Nullable String partitionBy,
    @Nullable String ttl,
    @Nullable String commitTimeColumn,
    @Nullable String finalView,
    Map<String, ColumnSettings> columns,
    @Nullable OnDrop onDropColumn,
    @Nullable OnDrop onDropTable)
    implements Serializable {

  public TargetSettings {
    orderBy = List.copyOf(orderBy);
    columns = Map.copyOf(columns);
  }

  public static TargetSettings of(String table, Mode mode) {
    return new TargetSettings(
        table, mode, null, List.of(), null, null, null, null, Map.of(), null, null);
  }

  /** The settings of a renamed table, whose target and view cannot have the old one's names. */
  TargetSettings inheritedBy(String renamed) {
    return new TargetSettings(
        renamed,
        mode,
        null,
        orderBy,
        partitionBy,
        ttl,
        commitTimeColumn,
        finalView == null ? null : renamed + "_final",
        columns,
        onDropColumn,
        onDropTable);
  }
}
