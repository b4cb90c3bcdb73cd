package io.millrace.model;

/**
 * What flows from the source to the sink. The events of one shard and table arrive in order, and
 * the source repeats {@link Layout} and {@link Copied} after a restore, so a sink needs no state.
 */
public sealed interface StreamEvent
    permits StreamEvent.Layout, Rows, Records, DeadLetter, StreamEvent.Copied {
  Origin origin();

  /**
   * The shard's next rows have this layout and generation.
   *
   * @param range the keys that the shard speaks for
   * @param copies whether the generation copies the existing rows
   */
  record Layout(Origin origin, KeyRange range, boolean copies) implements StreamEvent {}

  /**
   * Every row in a key range has been sent in this generation.
   *
   * @param rows how many rows the copy read
   */
  record Copied(Origin origin, KeyRange range, long rows) implements StreamEvent {}
}
