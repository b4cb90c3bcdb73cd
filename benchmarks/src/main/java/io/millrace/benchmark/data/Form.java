package io.millrace.benchmark.data;

import java.util.Map;

/** What a row looks like in ClickHouse. */
public enum Form {
  /** A table that Millrace makes. */
  REPLICA(""),
  /** The row after its change, by Debezium's ExtractNewRecordState. */
  UNWRAPPED(""),
  /** Debezium's envelope, by Connect's Flatten. */
  FLATTENED("after.");

  final String prefix;

  Form(String prefix) {
    this.prefix = prefix;
  }

  /** The columns that a transform chain feeds. */
  public String columns(Rowset rowset) {
    String own = rowset.each(field -> "`" + prefix + field.name() + "` " + field.clickHouseType());
    return own
        + switch (this) {
          case REPLICA -> ", _version UInt128, _is_deleted UInt8";
          case UNWRAPPED -> ", __ts_ns UInt64, __deleted String";
          case FLATTENED -> ", ts_ns UInt64, op String";
        };
  }

  String version() {
    return switch (this) {
      case REPLICA -> "_version, _is_deleted";
      case UNWRAPPED -> "__ts_ns";
      case FLATTENED -> "ts_ns";
    };
  }

  /** The options of its one transform, as Connect and Millrace both take them. */
  public Map<String, String> transform() {
    return switch (this) {
      case REPLICA -> Map.of();
      case UNWRAPPED ->
          Map.of(
              "type",
              "io.debezium.transforms.ExtractNewRecordState",
              "delete.tombstone.handling.mode",
              "rewrite",
              "add.fields",
              "ts_ns");
      case FLATTENED -> Map.of("type", "org.apache.kafka.connect.transforms.Flatten$Value");
    };
  }
}
