package io.millrace.source.ddl;

import org.jspecify.annotations.Nullable;

/** A part of an ALTER TABLE that can matter to a replica. */
public sealed interface Change {
  record AddColumn(ColumnSpec spec) implements Change {}

  record DropColumn(String name) implements Change {}

  /**
   * @param spec null if only the name changes
   */
  record ChangeColumn(String from, String to, @Nullable ColumnSpec spec) implements Change {}

  /** The character set of later columns. */
  record DefaultCharset(String charset) implements Change {}

  /** An index is dropped or renamed, which matters if it is the key. */
  record LoseIndex(String name) implements Change {}

  /** Partitions are dropped or truncated. */
  record DropPartitions() implements Change {}

  /** Rows come or go with no change to the columns. */
  record ReplaceRows() implements Change {}

  /** A partition swaps its rows with those of this table. */
  record Exchange(String table) implements Change {}

  record RenameTable(String to) implements Change {}

  /** Not on the list of what is understood, so the table is unknown afterwards. */
  record NotUnderstood() implements Change {}
}
