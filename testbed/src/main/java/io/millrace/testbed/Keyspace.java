package io.millrace.testbed;

import java.util.List;

/** A keyspace to start, with one primary and {@code replicas} more tablets in each shard. */
public record Keyspace(String name, List<String> shards, int replicas) {
  public static final Keyspace SHARDED = new Keyspace("millrace_shop", List.of("-80", "80-"), 0);
  public static final Keyspace UNSHARDED = new Keyspace("millrace_single", List.of("0"), 1);
}
