package io.millrace.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.config.Configuration;
import io.debezium.connector.vitess.VitessConnectorConfig;
import io.debezium.connector.vitess.VitessType;
import io.debezium.connector.vitess.VitessValueConverter;
import io.debezium.connector.vitess.connection.ReplicationMessageColumnValueResolver;
import io.debezium.connector.vitess.connection.VitessColumnValue;
import io.debezium.data.Envelope;
import io.debezium.relational.ValueConverter;
import io.millrace.model.Column;
import io.millrace.model.Operation;
import io.millrace.transform.shape.Event;
import io.vitess.proto.Query;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Makes records with Debezium's own types, value converters and envelope, with no server. */
final class RealDebezium {
  private final RandomRows table;
  private final VitessConnectorConfig config;
  private final Map<Integer, Function<String, Object>> converters = new LinkedHashMap<>();
  private final Schema rowSchema;
  private final Schema keySchema;
  private final Schema sourceSchema;
  private final Envelope envelope;

  RealDebezium(RandomRows table, Map<String, String> options) {
    this.table = table;
    config = new VitessConnectorConfig(Configuration.from(options));
    VitessValueConverter values =
        new VitessValueConverter(
            config.getDecimalMode(),
            config.getTemporalPrecisionMode(),
            ZoneOffset.UTC,
            config.binaryHandlingMode(),
            config.includeUnknownDatatypes(),
            config.getBigIntUnsgnedHandlingMode(),
            config.overrideDatetimeToNullable());
    SchemaBuilder row = SchemaBuilder.struct().name("p.ks.t.Value").optional();
    for (int index = 0; index < table.samples.size(); index++) {
      addColumn(index, values, row);
    }
    rowSchema = row.build();
    keySchema =
        table.layout.key().isEmpty()
            ? null
            : SchemaBuilder.struct()
                .name("p.ks.t.Key")
                .field("id", rowSchema.field("id").schema())
                .build();
    sourceSchema = config.getSourceInfoStructMaker().schema();
    envelope =
        Envelope.defineSchema()
            .withName("p.ks.t.Envelope")
            .withRecord(rowSchema)
            .withSource(sourceSchema)
            .withTransaction(
                config
                    .getTransactionMetadataFactory()
                    .getTransactionStructMaker()
                    .getTransactionBlockSchema())
            .build();
  }

  private void addColumn(int index, VitessValueConverter values, SchemaBuilder row) {
    Column own = table.layout.columns().get(index);
    VitessType type =
        VitessType.resolve(
            Query.Field.newBuilder()
                .setType(Query.Type.valueOf(table.samples.get(index).vitessType()))
                .setColumnType(own.type().declaration())
                .setDecimals(own.type().fractionDigits())
                .build(),
            true);
    var editor =
        io.debezium.relational.Column.editor()
            .name(own.name())
            .type(type.getName())
            .jdbcType(type.getJdbcId())
            .optional(own.nullable())
            .enumValues(type.getEnumValues());
    type.getPrecision().ifPresent(editor::length);
    SchemaBuilder schema = values.schemaBuilder(editor.create());
    if (schema != null) {
      row.field(own.name(), own.nullable() ? schema.optional().build() : schema.build());
      ValueConverter converter = values.converter(editor.create(), row.field(own.name()));
      converters.put(
          index,
          text ->
              converter.convert(
                  ReplicationMessageColumnValueResolver.resolveValue(
                      type,
                      new VitessColumnValue(text == null ? null : text.getBytes(UTF_8)),
                      config.includeUnknownDatatypes(),
                      config.getTemporalPrecisionMode())));
    }
  }

  /** The kinds of record that a change gives. */
  List<Event> eventsOf(RandomRows.Change change) {
    boolean newKey =
        change.operation() == Operation.UPDATE
            && keySchema != null
            && !change.before().get(0).equals(change.after().get(0));
    return switch (change.operation()) {
      case COPY, INSERT -> List.of(Event.CREATE);
      case DELETE -> List.of(Event.DELETE, Event.TOMBSTONE);
      case UPDATE ->
          newKey
              ? List.of(Event.OLD_KEY, Event.OLD_KEY_TOMBSTONE, Event.NEW_KEY)
              : List.of(Event.UPDATE);
    };
  }

  SourceRecord recordOf(Event event, RandomRows.Change change, Instant now) {
    Struct value =
        switch (event.op()) {
          case "c" -> envelope.create(row(change.after()), source(), now);
          case "u" -> envelope.update(row(change.before()), row(change.after()), source(), now);
          case "d" -> envelope.delete(row(change.before()), source(), now);
          default -> null;
        };
    Struct key =
        keySchema == null
            ? null
            : new Struct(keySchema)
                .put("id", row(event.hasAfter() ? change.after() : change.before()).get("id"));
    SourceRecord record =
        new SourceRecord(
            Map.of(),
            Map.of(),
            "p.ks." + table.layout.table(),
            null,
            keySchema,
            key,
            value == null ? null : envelope.schema(),
            value);
    if (event.compareTo(Event.OLD_KEY) >= 0) {
      record
          .headers()
          .addString(event == Event.NEW_KEY ? "__debezium.oldkey" : "__debezium.newkey", "");
    }
    return record;
  }

  private Struct row(List<String> texts) {
    Struct row = new Struct(rowSchema);
    converters.forEach(
        (index, converter) ->
            row.put(table.layout.columns().get(index).name(), converter.apply(texts.get(index))));
    return row;
  }

  private Struct source() {
    long seconds = RandomRows.COMMIT_SECONDS;
    String vgtid =
        "[{\"keyspace\":\"ks\",\"shard\":\"-80\",\"gtid\":\"" + RandomRows.POSITION + "\"}]";
    return new Struct(sourceSchema)
        .put("version", io.debezium.connector.vitess.Module.version())
        .put("connector", "vitess")
        .put("name", "p")
        .put("db", "")
        .put("ts_ms", seconds * 1000)
        .put("ts_us", seconds * 1_000_000)
        .put("ts_ns", seconds * 1_000_000_000)
        .put("snapshot", "false")
        .put("keyspace", "ks")
        .put("table", table.layout.table())
        .put("shard", "-80")
        .put("vgtid", io.debezium.connector.vitess.Vgtid.of(vgtid).getLocalVgtid("-80").toString());
  }
}
