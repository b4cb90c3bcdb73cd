package io.millrace.source.enumerator;

import io.millrace.source.split.ShardSplit;
import java.util.ArrayList;
import java.util.List;

/** Holds splits until their reader is there. Shards are dealt out evenly, in order. */
final class Assignments {
  private final List<ShardSplit> waiting = new ArrayList<>();

  void add(List<ShardSplit> splits) {
    waiting.addAll(splits);
  }

  List<ShardSplit> takeFor(int reader, int readers, List<String> shards) {
    List<ShardSplit> taken =
        waiting.stream()
            .filter(split -> shards.indexOf(split.shard()) % readers == reader)
            .toList();
    waiting.removeAll(taken);
    return taken;
  }

  List<ShardSplit> waiting() {
    return List.copyOf(waiting);
  }
}
