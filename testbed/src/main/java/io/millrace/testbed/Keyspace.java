package io.millrace.testbed;

import java.util.List;

/**
 * A keyspace to start, with one primary and {@code replicas} more tablets in each shard.
 *
 * @param tracked the shards whose tablets keep a history of the schema
 */
public record Keyspace(String name, List<String> shards, int replicas, List<String> tracked) {
  public static final Keyspace SHARDED =
      new Keyspace("millrace_shop", List.of("-80", "80-"), 0, List.of());
  public static final Keyspace HALF_TRACKED =
      new Keyspace("millrace_tracked", List.of("-80", "80-"), 0, List.of("80-"));
  public static final Keyspace UNSHARDED =
      new Keyspace("millrace_single", List.of("0"), 1, List.of());
}
