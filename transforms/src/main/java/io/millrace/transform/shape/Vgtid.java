package io.millrace.transform.shape;

import static java.util.stream.Collectors.joining;

import io.millrace.model.GtidSet;
import io.millrace.model.Json;
import java.util.Map;
import java.util.TreeMap;

/** Writes positions as Debezium's Vitess connector does. */
public final class Vgtid {
  private Vgtid() {}

  public static String of(String keyspace, Map<String, GtidSet> positions) {
    return new TreeMap<>(positions)
        .entrySet().stream()
            .map(
                shard ->
                    "{\"keyspace\":%s,\"shard\":%s,\"gtid\":%s,\"table_p_ks\":[]}"
                        .formatted(
                            Json.write(keyspace),
                            Json.write(shard.getKey()),
                            Json.write(shard.getValue())))
            .collect(joining(",", "[", "]"));
  }
}
