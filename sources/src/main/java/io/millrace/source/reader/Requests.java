package io.millrace.source.reader;

import static java.util.stream.Collectors.joining;

import binlogdata.Binlogdata.Filter;
import binlogdata.Binlogdata.Rule;
import binlogdata.Binlogdata.ShardGtid;
import binlogdata.Binlogdata.TableLastPK;
import binlogdata.Binlogdata.VGtid;
import com.google.protobuf.UnknownFieldSet;
import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.GtidSet;
import io.millrace.source.SourceSettings;
import io.millrace.source.TabletType;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.value.ExactFloat;
import io.millrace.source.vtgate.MySql;
import io.vitess.proto.Topodata;
import io.vitess.proto.Vtgate.VStreamFlags;
import io.vitess.proto.Vtgate.VStreamRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Builds VStream requests. Every rule names its columns, so no other is ever requested. */
final class Requests {
  /** {@code transaction_chunk_size}, which the generated classes lack. */
  private static final int CHUNK_SIZE_FIELD = 11;

  private static final long CHUNK_BYTES = 8 << 20;

  /** Vitess sends no rows of these, but their DDL, which is the only text of an online DDL. */
  private static final Rule SHADOW_TABLES =
      Rule.newBuilder()
          .setMatch("/^" + SchemaFollower.SHADOW_PREFIX + "[0-9a-f]{32}_[0-9]{14}_$")
          .build();

  private Requests() {}

  static VStreamRequest binlog(
      SourceSettings settings,
      TabletType type,
      String shard,
      GtidSet position,
      List<SourceTable> tables) {
    List<Rule> rules = new ArrayList<>();
    tables.forEach(table -> rules.add(rule(table, column -> MySql.name(column.name()))));
    rules.add(SHADOW_TABLES);
    // Without chunks vtgate would hold a whole transaction in its own memory.
    UnknownFieldSet chunks =
        UnknownFieldSet.newBuilder()
            .addField(
                CHUNK_SIZE_FIELD, UnknownFieldSet.Field.newBuilder().addVarint(CHUNK_BYTES).build())
            .build();
    return request(
        settings,
        type,
        ShardGtid.newBuilder().setShard(shard).setGtid(position.toString()),
        rules,
        VStreamFlags.newBuilder().setIncludeReshardJournalEvents(true).setUnknownFields(chunks));
  }

  /** One table and no position, so that Vitess mixes no binlog events into the copy. */
  static VStreamRequest copy(
      SourceSettings settings,
      TabletType type,
      String shard,
      SourceTable table,
      Optional<TableLastPK> lastKey) {
    ShardGtid.Builder start = ShardGtid.newBuilder().setShard(shard);
    lastKey.ifPresent(start::addTablePKs);
    Rule rule =
        rule(
            table,
            column ->
                column.type().kind() == ColumnType.Kind.FLOAT
                    ? ExactFloat.selectItem(column.name())
                    : MySql.name(column.name()));
    return request(settings, type, start, List.of(rule), VStreamFlags.newBuilder());
  }

  private static Rule rule(SourceTable table, Function<Column, String> item) {
    String items = table.selectedColumns().stream().map(item).collect(joining(", "));
    return Rule.newBuilder()
        .setMatch(table.name())
        .setFilter("select " + items + " from " + MySql.name(table.name()))
        .build();
  }

  private static VStreamRequest request(
      SourceSettings settings,
      TabletType type,
      ShardGtid.Builder start,
      List<Rule> rules,
      VStreamFlags.Builder flags) {
    return VStreamRequest.newBuilder()
        .setTabletType(Topodata.TabletType.valueOf(type.name()))
        .setVgtid(VGtid.newBuilder().addShardGtids(start.setKeyspace(settings.keyspace())))
        .setFilter(
            Filter.newBuilder()
                .addAllRules(rules)
                .setFieldEventMode(Filter.FieldEventMode.ERR_ON_MISMATCH))
        .setFlags(
            flags
                .setHeartbeatInterval(1)
                .setExcludeKeyspaceFromTableName(true)
                .setCells(String.join(",", settings.access().cells())))
        .build();
  }
}
