package io.millrace.source.reader;

import io.millrace.source.catalog.SourceTable;
import io.millrace.source.split.StorageId;
import org.jspecify.annotations.Nullable;

/**
 * What the binlog has shown of a table.
 *
 * @param storage its storage id; null if it is not known
 * @param stale why it cannot be followed from here; null if it can
 */
record TableUpdate(SourceTable table, @Nullable StorageId storage, @Nullable String stale) {}
