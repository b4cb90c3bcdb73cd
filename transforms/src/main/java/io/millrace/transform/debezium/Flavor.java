package io.millrace.transform.debezium;

import io.millrace.model.FieldType;
import io.millrace.model.sql.Dialect;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The connectors whose records are modelled. */
public enum Flavor {
  VITESS("keyspace:string table:string shard:string vgtid:string"),
  MYSQL(
      "table:string server_id:int64 gtid:string file:string pos:int64 row:int32 thread:int64 query:string"),
  POSTGRES("schema:string table:string txId:int64 lsn:int64 xmin:int64");

  private final String sourceFields;

  Flavor(String sourceFields) {
    this.sourceFields = sourceFields;
  }

  /** By a connector's class, or by Confluent Cloud's name for it. */
  public static Optional<Flavor> of(String connectorClass) {
    String name =
        connectorClass.substring(connectorClass.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    if (name.matches("(vitess|planetscale)(connector)?")) {
      return Optional.of(VITESS);
    } else if (name.matches("(mysql|mariadb)(connector|cdcsource(v\\d)?)?")) {
      return Optional.of(MYSQL);
    }
    return name.matches("postgres(connector|cdcsource(v\\d)?)?")
        ? Optional.of(POSTGRES)
        : Optional.empty();
  }

  public Dialect dialect() {
    return this == POSTGRES ? Dialect.POSTGRES : Dialect.MYSQL;
  }

  /** The fields of {@code source} that follow the common ones. */
  Map<String, FieldType> sourceFields() {
    Map<String, FieldType> fields = new LinkedHashMap<>();
    for (String field : sourceFields.split(" ")) {
      fields.put(
          field.split(":")[0], FieldType.valueOf(field.split(":")[1].toUpperCase(Locale.ROOT)));
    }
    return fields;
  }
}
