package io.millrace.source.reader;

import io.millrace.model.Mode;
import io.millrace.model.Origin;
import io.millrace.model.Retry;
import io.millrace.source.SourceSettings;
import io.millrace.source.catalog.ShardCatalog;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.split.TablePlan;
import io.millrace.source.value.Charsets;
import io.millrace.source.vtgate.Vtgate;

/** What the workers of one shard share. */
record ShardAccess(
    SourceSettings settings,
    Vtgate vtgate,
    String shard,
    int epoch,
    Charsets charsets,
    Handover handover,
    ShardMetrics metrics) {

  ShardCatalog catalog() {
    return new ShardCatalog(vtgate, shard);
  }

  Retry newRetry() {
    return new Retry(settings.retryTimeout(), metrics.retries()::inc);
  }

  /** Whether a table's batches carry {@link io.millrace.model.Rows#positions}. */
  boolean wantsPositions(SourceTable table) {
    return settings.positions() || table.mode() == Mode.CONNECT;
  }

  Origin originOf(TablePlan plan) {
    return new Origin(
        plan.table().layout(settings.keyspace()), shard, epoch, plan.generation().number());
  }
}
