package io.millrace.source.catalog;

import static java.util.stream.Collectors.toSet;

import io.millrace.source.catalog.ShardCatalog.LiveTable;
import io.millrace.source.vtgate.MySql;
import io.millrace.source.vtgate.ResultRow;
import io.millrace.source.vtgate.Vtgate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A keyspace's VSchema, as far as vtgate shows it. A table's type shows only in a query plan. */
final class VSchema {
  private static final Pattern LOOKUP_TABLE = Pattern.compile("(?:^|; )table=([^;]*)");

  private final Vtgate vtgate;
  private final boolean sharded;
  private final boolean managesForeignKeys;
  private final Set<String> tables;
  private final Set<String> lookupTables = new HashSet<>();

  VSchema(Vtgate vtgate) {
    this.vtgate = vtgate;
    List<ResultRow> own =
        vtgate.queryKeyspace("show vschema keyspaces").stream()
            .filter(row -> row.text(0).equals(vtgate.keyspace()))
            .toList();
    sharded = own.stream().anyMatch(row -> row.text(1).equals("true"));
    managesForeignKeys = own.stream().anyMatch(row -> row.text(2).equals("managed"));
    tables =
        vtgate.queryKeyspace("show vschema tables").stream()
            .map(row -> row.text(0))
            .collect(toSet());
    // A vindex of any keyspace can keep its lookup table in this one.
    for (ResultRow vindex : vtgate.queryKeyspace("show vschema vindexes")) {
      Matcher table = LOOKUP_TABLE.matcher(vindex.text(3));
      if (vindex.text(2).contains("lookup") && table.find()) {
        lookupTables.add(table.group(1).replace("`", ""));
      }
    }
  }

  boolean managesForeignKeys() {
    return managesForeignKeys;
  }

  /** Whether Vitess keeps the table for itself, as a sequence or a lookup vindex. */
  boolean isPlumbing(LiveTable table) {
    String name = table.definition().name();
    return table.comment().contains("vitess_sequence")
        || lookupTables.contains(name)
        || lookupTables.contains(vtgate.keyspace() + "." + name);
  }

  Placement placementOf(TableDefinition table) {
    if (!sharded) {
      return new Placement.Together();
    }
    if (!tables.contains(table.name())) {
      return new Placement.Unknown();
    }
    String name = MySql.name(vtgate.keyspace()) + "." + MySql.name(table.name());
    List<ResultRow> vindexes = vtgate.queryKeyspace("show vschema vindexes on " + name);
    if (!vindexes.isEmpty()) {
      return new Placement.Sharded(splitColumns(vindexes.get(0).text(0), table));
    }
    String plan = vtgate.queryKeyspace("vexplain plan select 1 from " + name).get(0).text(0);
    return plan.matches("(?s).*\"Variant\": \"(Reference|Unsharded)\".*")
        ? new Placement.Reference()
        : new Placement.Together();
  }

  /** vtgate joins the names with a comma and a space, which a name can hold too. */
  private static List<String> splitColumns(String joined, TableDefinition table) {
    List<String> columns = new ArrayList<>();
    String name = "";
    for (String piece : joined.split(", ")) {
      name = name.isEmpty() ? piece : name + ", " + piece;
      if (table.find(name).isPresent()) {
        columns.add(name);
        name = "";
      }
    }
    if (!name.isEmpty()) {
      columns.add(name);
    }
    return columns;
  }
}
