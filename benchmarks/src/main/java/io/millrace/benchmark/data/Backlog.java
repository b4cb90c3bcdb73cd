package io.millrace.benchmark.data;

import java.util.Map;

/**
 * Rows that MySQL holds, and that every contender is to deliver.
 *
 * @param start each shard's position before the changes
 * @param end and after them
 * @param checksum the sum of the CRC-32 of each row's text and table
 */
public record Backlog(
    Rowset rowset, Map<String, String> start, Map<String, String> end, long checksum) {
  public boolean isCopy() {
    return rowset.changes() == Rowset.Changes.COPY;
  }

  public String keyspace() {
    return rowset.keyspace().name();
  }
}
