package io.millrace.source.reader;

import io.millrace.model.GtidSet;
import io.millrace.source.catalog.ShardCatalog;
import io.millrace.source.catalog.ShardCatalog.LiveTable;
import java.util.Map;
import java.util.Optional;

/**
 * A shard's live tables at one position. Under lag they can show DDL that is still unread, so they
 * are compared with the stored ones only once the binlog stream is there too.
 */
record Look(GtidSet position, Map<String, LiveTable> tables, Map<String, String> storageIds) {

  /** Empty if the schema changed while it looked. */
  static Optional<Look> take(ShardCatalog catalog, Map<String, LiveTable> justSeen) {
    Map<String, String> ids = catalog.storageIds();
    GtidSet position = catalog.vtgate().primaryPosition(catalog.shard());
    return ids.equals(catalog.storageIds()) && justSeen.equals(catalog.tables())
        ? Optional.of(new Look(position, justSeen, ids))
        : Optional.empty();
  }
}
