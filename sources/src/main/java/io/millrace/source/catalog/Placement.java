package io.millrace.source.catalog;

import java.util.List;

/** How the VSchema spreads a table's rows over the shards. */
sealed interface Placement {
  /** All rows are on one shard: the keyspace is unsharded, or the table pinned. */
  record Together() implements Placement {}

  /** By the columns of the primary vindex. */
  record Sharded(List<String> columns) implements Placement {}

  /** Every shard has every row. */
  record Reference() implements Placement {}

  /** The keyspace is sharded, and its VSchema does not know the table. */
  record Unknown() implements Placement {}
}
