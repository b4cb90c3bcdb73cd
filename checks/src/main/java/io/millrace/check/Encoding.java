package io.millrace.check;

import io.millrace.transform.Option;
import io.millrace.transform.Options;
import io.millrace.transform.step.Converter;
import java.util.Locale;
import java.util.Optional;

/** How a record's value lies in Kafka, as its writer or its reader has it. */
public enum Encoding {
  JSON("JSON without schemas"),
  JSON_WITH_SCHEMAS("JSON with schemas"),
  REGISTRY_JSON("JSON behind a schema registry's header"),
  AVRO("Avro behind a schema registry's header"),
  PROTOBUF("Protobuf"),
  /** StringConverter and ByteArrayConverter, which know no fields. */
  TEXT("plain text or bytes"),
  /** One of ClickHouse's formats that no converter writes. */
  OTHER("another format"),
  /** Left to the worker or to a placeholder, or a class that is not known. */
  UNKNOWN("an unknown format");

  /** The options that state it. */
  static final String[] KEYS = {
    "value.converter", "value.converter.schemas.enable", "input.data.format", "output.data.format"
  };

  private final String label;

  Encoding(String label) {
    this.label = label;
  }

  static Encoding of(Options connector) {
    Optional<Option> cloud = connector.find("input.data.format", "output.data.format");
    if (cloud.isEmpty() && connector.find(KEYS).isEmpty()) {
      return UNKNOWN;
    }
    String name =
        cloud.map(Option::value).orElse(connector.text("value.converter", Converter.JSON));
    return switch (name.toLowerCase(Locale.ROOT).replaceAll("^.*\\.|converter$", "")) {
      case "json" -> cloud.isPresent() ? JSON : ofJsonConverter(connector);
      case "jsonschema", "json_sr" -> REGISTRY_JSON;
      case "avro" -> AVRO;
      case "protobuf" -> PROTOBUF;
      case "string", "bytearray", "bytes" -> TEXT;
      default -> UNKNOWN;
    };
  }

  /** Of a table with the Kafka engine. */
  static Encoding ofFormat(String format, boolean skipsHeader) {
    String name = format.toLowerCase(Locale.ROOT);
    if (name.startsWith("json")) {
      return skipsHeader ? REGISTRY_JSON : JSON;
    } else if (name.equals("avroconfluent")) {
      return AVRO;
    } else if (name.startsWith("protobuf")) {
      return PROTOBUF;
    }
    return name.matches("avro|csv.*|tsv.*|tabseparated.*") ? OTHER : UNKNOWN;
  }

  String label() {
    return label;
  }

  /** Whether a reader is left with values that have no schemas. */
  boolean isSchemaless() {
    return this == JSON || this == TEXT;
  }

  /** Whether this reader gets anything out of what that writer leaves, as far as is known. */
  boolean reads(Encoding writer) {
    if (writer == TEXT) {
      return false;
    }
    return this == UNKNOWN
        || writer == UNKNOWN
        || this == writer
        || (isSchemaless() && (writer == JSON || writer == JSON_WITH_SCHEMAS));
  }

  private static Encoding ofJsonConverter(Options connector) {
    String key = "value.converter.schemas.enable";
    if (connector.text(key, "").contains("${")) {
      return UNKNOWN;
    }
    return connector.bool(key, true) ? JSON_WITH_SCHEMAS : JSON;
  }
}
