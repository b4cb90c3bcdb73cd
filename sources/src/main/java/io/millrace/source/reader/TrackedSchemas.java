package io.millrace.source.reader;

import binlogdata.Binlogdata.MinimalSchema;
import com.google.protobuf.InvalidProtocolBufferException;
import io.millrace.model.GtidSet;
import io.millrace.model.Names;
import io.millrace.source.catalog.ShardCatalog;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.vtgate.MySql;
import io.millrace.source.vtgate.ResultRow;
import io.vitess.proto.Query;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * The schemas that a tablet with --track-schema-versions names values by, instead of the live
 * table. Each is taken a moment after its DDL, so it can be late, missing, or already show the next
 * DDL.
 */
final class TrackedSchemas {
  private final ShardCatalog catalog;
  private final Map<Long, MinimalSchema> byId = new HashMap<>();

  /** The tablet has loaded at least the versions that were there before the stream opened. */
  private final long lastAtOpening;

  TrackedSchemas(ShardCatalog catalog) {
    this.catalog = catalog;
    lastAtOpening = lastId("true");
  }

  /** Whether a version that the tablet may have used would put a value under a wrong name. */
  boolean mayMisname(SourceTable table, GtidSet position) {
    if (lastAtOpening == 0) {
      return false;
    }
    String text = position.toString();
    String applies =
        "gtid_subset(substring_index(pos, '/', -1), "
            + MySql.text(text.substring(text.indexOf('/') + 1))
            + ")";
    return misnames(lastId(applies), table)
        || misnames(lastId(applies + " and id <= " + lastAtOpening), table);
  }

  private boolean misnames(long id, SourceTable table) {
    List<String> stored = table.definition().columnNames();
    List<String> tracked =
        id == 0
            ? List.of()
            : byId.computeIfAbsent(id, this::load).getTablesList().stream()
                .filter(candidate -> candidate.getName().equals(table.name()))
                .flatMap(found -> found.getFieldsList().stream().map(Query.Field::getName))
                .limit(stored.size())
                .toList();
    // With a version that lacks a requested column Vitess fails, so it has not used that one.
    return tracked.size() == stored.size()
        && table.selected().stream().allMatch(name -> Names.containsIgnoringCase(tracked, name))
        && table.selected().stream()
            .anyMatch(name -> !tracked.get(stored.indexOf(name)).equalsIgnoreCase(name));
  }

  private long lastId(String condition) {
    List<ResultRow> rows = select("id", condition);
    return rows.isEmpty() ? 0 : Long.parseLong(rows.get(0).text(0));
  }

  private MinimalSchema load(long id) {
    List<ResultRow> rows = select("hex(schemax)", "id = " + id);
    try {
      return MinimalSchema.parseFrom(
          HexFormat.of().parseHex(rows.isEmpty() ? "" : rows.get(0).text(0)));
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("version " + id + " in _vt.schema_version is damaged", e);
    }
  }

  private List<ResultRow> select(String item, String condition) {
    return catalog.sidecar(
        "select "
            + item
            + " from _vt.schema_version where "
            + condition
            + " order by id desc limit 1");
  }
}
