package io.millrace.source.reader;

import io.millrace.model.KeyRange;
import io.millrace.source.TabletType;
import io.millrace.source.catalog.ShardCatalog;
import io.millrace.source.catalog.Shards;
import java.util.List;

/**
 * Where a shard can be read and looked at now. During a reshard its replicas stop serving first,
 * and then its primary: vtgate still streams from that, but answers no query.
 *
 * @param witness the shard whose live tables stand for this one's; itself, unless it has been
 *     replaced
 */
record Vantage(String shard, TabletType type, ShardCatalog witness) {

  static Vantage of(ShardAccess access) {
    TabletType wanted = access.settings().tabletType();
    List<String> serving = Shards.of(access.vtgate());
    if (!serving.contains(access.shard())) {
      KeyRange range = KeyRange.ofShard(access.shard());
      String successor =
          serving.stream()
              .filter(other -> range.overlaps(KeyRange.ofShard(other)))
              .findFirst()
              .orElse(serving.get(0));
      return new Vantage(
          access.shard(), TabletType.PRIMARY, new ShardCatalog(access.vtgate(), successor));
    }
    boolean served =
        wanted == TabletType.PRIMARY
            || access
                .vtgate()
                .allShards(wanted)
                .contains(access.settings().keyspace() + "/" + access.shard());
    return new Vantage(access.shard(), served ? wanted : TabletType.PRIMARY, access.catalog());
  }

  boolean isReplaced() {
    return !witness.shard().equals(shard);
  }
}
