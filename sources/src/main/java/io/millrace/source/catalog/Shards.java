package io.millrace.source.catalog;

import io.millrace.model.GtidSet;
import io.millrace.model.Names;
import io.millrace.model.PipelineStop;
import io.millrace.model.TransientFailure;
import io.millrace.source.TabletType;
import io.millrace.source.vtgate.Vtgate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds a keyspace's serving shards. */
public final class Shards {
  private Shards() {}

  public static List<String> of(Vtgate vtgate) {
    String prefix = vtgate.keyspace() + "/";
    List<String> all = vtgate.allShards(TabletType.PRIMARY);
    List<String> shards =
        all.stream()
            .filter(shard -> shard.startsWith(prefix))
            .map(shard -> shard.substring(prefix.length()))
            .sorted()
            .toList();
    if (shards.isEmpty()) {
      List<String> keyspaces = all.stream().map(shard -> shard.split("/")[0]).distinct().toList();
      throw new PipelineStop(
          "unknown-keyspace",
          "",
          "vtgate at %s serves no keyspace '%s'.%s"
              .formatted(
                  vtgate.endpoint(),
                  vtgate.keyspace(),
                  Names.suggestion(vtgate.keyspace(), keyspaces)),
          "set source.keyspace to one of " + keyspaces + ".");
    }
    return shards;
  }

  /** What each primary has committed. */
  public static Map<String, GtidSet> positions(Vtgate vtgate, List<String> shards) {
    Map<String, GtidSet> positions = new TreeMap<>();
    shards.forEach(shard -> positions.put(shard, vtgate.primaryPosition(shard)));
    return positions;
  }

  /** Fails within seconds where VStream would wait for a tablet in silence. */
  public static void requireTablets(Vtgate vtgate, TabletType type) {
    List<String> shards = of(vtgate);
    List<String> served = vtgate.allShards(type);
    // In the middle of a reshard, the replicas that serve are other shards', and the job reads
    // primaries.
    boolean switching =
        served.stream()
            .anyMatch(
                name ->
                    name.startsWith(vtgate.keyspace() + "/")
                        && !shards.contains(name.split("/")[1]));
    for (String shard : shards) {
      try {
        vtgate.binlogSpan(shard, switching ? TabletType.PRIMARY : type);
      } catch (TransientFailure failure) {
        throw new PipelineStop(
            "no-tablet",
            "",
            "Shard %s/%s has no %s tablet that answers. %s"
                .formatted(vtgate.keyspace(), shard, type, failure.getMessage()),
            type == TabletType.PRIMARY
                ? "check the shard's primary."
                : "start one, or set 'tablet-type: primary' under source.");
      }
    }
  }
}
