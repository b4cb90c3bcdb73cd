package io.millrace.source.reader;

import binlogdata.Binlogdata.TableLastPK;
import com.google.protobuf.InvalidProtocolBufferException;
import io.millrace.model.Column;
import io.millrace.source.catalog.TableDefinition;
import io.vitess.proto.Query;
import java.util.Base64;
import java.util.Optional;

/**
 * Stores where a copy stands. Vitess resumes with "key > last value", and for some keys that skips
 * rows: an ENUM sorts by number but compares by label, a FLOAT's text is rounded, NULL compares to
 * nothing, and long text sorts by its start. Such a copy starts over instead.
 */
final class LastKeys {
  private LastKeys() {}

  /** Empty if resuming from this key would not be safe. */
  static Optional<String> encode(TableLastPK key, TableDefinition table) {
    if (table.uniqueKey().isEmpty() || table.prefixKey()) {
      return Optional.empty();
    }
    for (Query.Field field : key.getLastpk().getFieldsList()) {
      if (table.find(field.getName()).filter(LastKeys::comparesAsItSorts).isEmpty()) {
        return Optional.empty();
      }
    }
    return Optional.of(Base64.getEncoder().encodeToString(key.toByteArray()));
  }

  static TableLastPK decode(String stored) {
    try {
      return TableLastPK.parseFrom(Base64.getDecoder().decode(stored));
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException("the saved position of a copy is damaged", e);
    }
  }

  private static boolean comparesAsItSorts(Column column) {
    return !column.nullable()
        && switch (column.type().kind()) {
          case INTEGER, DECIMAL, DATE, DATETIME, TIMESTAMP, TIME -> true;
          case TEXT, BINARY -> column.type().name().matches("(var)?(char|binary)");
          case FLOAT, DOUBLE, BIT, YEAR, ENUM, SET, JSON, SPATIAL, UNKNOWN -> false;
        };
  }
}
