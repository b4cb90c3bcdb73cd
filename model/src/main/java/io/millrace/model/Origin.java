package io.millrace.model;

/**
 * Where a stream event comes from.
 *
 * @param epoch how many reshards lie behind the shard, plus one
 * @param generation which copy of the table the event belongs to; see {@link Generation}
 */
public record Origin(TableLayout layout, String shard, int epoch, int generation) {
  public String table() {
    return layout.table();
  }
}
