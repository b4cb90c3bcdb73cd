package io.millrace.source.catalog;

import io.millrace.model.Finding;
import io.millrace.model.Json;
import io.millrace.source.vtgate.MySql;
import io.millrace.source.vtgate.Vtgate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the tables that MoveTables has taken to another keyspace. VStream says nothing of that. */
public final class Moves {
  private static final Pattern KEYSPACE =
      Pattern.compile("\"Keyspace\": \\{\\s*\"Name\": \"([^\"]+)\"");

  private Moves() {}

  /** Vitess's journals of switched traffic, as text. They change with each switch. */
  public static List<String> journals(Vtgate vtgate, String shard) {
    return new ShardCatalog(vtgate, shard)
        .sidecar("select val from _vt.resharding_journal order by id").stream()
            .map(row -> row.text(0))
            .toList();
  }

  /** Traffic can be switched back, so vtgate's routing has the last word. */
  static List<Finding> findings(Vtgate vtgate, String shard, Collection<String> tables) {
    String journals =
        String.join(" ", journals(vtgate, shard)).replaceAll("tables:\\s+", "tables:");
    List<Finding> findings = new ArrayList<>();
    for (String table :
        tables.stream().filter(name -> journals.contains("tables:" + Json.write(name))).toList()) {
      Matcher routed =
          KEYSPACE.matcher(
              vtgate
                  .queryKeyspace(
                      "vexplain plan select 1 from "
                          + MySql.name(vtgate.keyspace())
                          + "."
                          + MySql.name(table))
                  .get(0)
                  .text(0));
      if (routed.find() && !routed.group(1).equals(vtgate.keyspace())) {
        findings.add(
            Finding.warning(
                "table-moved",
                table,
                "Table %s has been moved to keyspace %s. Its changes arrive only for as long as Vitess replicates them back."
                    .formatted(table, routed.group(1)),
                "read it with a pipeline on that keyspace, and add it to exclude-tables here."));
      }
    }
    return findings;
  }
}
