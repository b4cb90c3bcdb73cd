package io.millrace.source;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.GtidSet;
import io.millrace.model.Lineage;
import io.millrace.model.Mode;
import io.millrace.model.Origin;
import io.millrace.source.catalog.ColumnChoice;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.catalog.TableDefinition;
import io.millrace.source.split.ShardSplit;
import java.util.List;
import java.util.Map;

/** Builds the records that tests share, so that a new component is added in one place. */
public final class Fixtures {
  public static final String SERVER = "3e11fa47-71ca-11e1-9e33-c80aa9429562";

  private Fixtures() {}

  /** The position after a server's first transactions. */
  public static GtidSet position(long transactions) {
    return GtidSet.parse(SERVER + ":1-" + transactions);
  }

  public static Column column(String name, String type, boolean nullable) {
    return new Column(
        name, new ColumnType(type, type.equals("text") ? "utf8mb4" : null), nullable, null);
  }

  /** A table of an id and a nullable note. */
  public static SourceTable table(String name) {
    List<Column> columns = List.of(column("id", "bigint", false), column("note", "text", true));
    TableDefinition definition = definition(name, columns, List.of("id"), false);
    return table(definition, TableSelection.of(name));
  }

  public static SourceTable table(TableDefinition definition, TableSelection selection) {
    List<Lineage.Trait> traits =
        definition.columnNames().stream()
            .map(name -> new Lineage.Trait(name, List.of(), Lineage.Age.ORIGINAL, false))
            .toList();
    Lineage lineage =
        ColumnChoice.apply(
            new Lineage(0, traits, List.of(), List.of(), null), selection, definition.uniqueKey());
    return new SourceTable(
        definition,
        selection,
        definition.uniqueKey(),
        false,
        Map.of(),
        lineage,
        Map.of(),
        List.of());
  }

  public static TableSelection selection(
      List<String> columns, List<String> excluded, boolean adopts) {
    return new TableSelection(
        "t", Mode.REPLICA, columns, excluded, List.of(), Map.of(), adopts, null, false);
  }

  public static TableDefinition definition(
      String name, List<Column> columns, List<String> key, boolean prefixKey) {
    return new TableDefinition(
        name, "InnoDB", "utf8mb4", columns, key.isEmpty() ? "" : "PRIMARY", key, prefixKey, false);
  }

  public static Origin origin(String table) {
    return new Origin(table(table).layout("shop"), "-80", 1, 1);
  }

  public static ShardSplit split(String shard) {
    return new ShardSplit("shop", shard, 1, position(1), Map.of(), Map.of(), null, null);
  }
}
