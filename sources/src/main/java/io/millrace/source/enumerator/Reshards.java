package io.millrace.source.enumerator;

import static java.util.Objects.requireNonNull;

import io.millrace.model.GtidSet;
import io.millrace.model.Progress.Phase;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.split.Journal;
import io.millrace.source.split.KeyspacePlan;
import io.millrace.source.split.KeyspacePlan.Entry;
import io.millrace.source.split.KeyspacePlan.Since;
import io.millrace.source.split.ShardSplit;
import io.millrace.source.split.TableState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Joins the journals of a reshard: once all old shards have ended, the new ones take their place.
 * No I/O.
 */
final class Reshards {
  /** The plan after a reshard, and the splits of its new shards. */
  record Joined(KeyspacePlan plan, List<String> ended, List<ShardSplit> splits) {}

  private Reshards() {}

  /**
   * @param ended the splits that have a journal, as of a completed checkpoint, so all their rows
   *     are stored
   */
  static Optional<Joined> join(KeyspacePlan plan, Map<String, ShardSplit> ended) {
    for (ShardSplit split : ended.values()) {
      Journal journal = requireNonNull(split.journal());
      List<ShardSplit> parents =
          journal.participants().stream()
              .flatMap(shard -> Stream.ofNullable(ended.get(shard)))
              .filter(parent -> journal.equals(parent.journal()))
              .toList();
      if (!parents.isEmpty() && parents.size() == journal.participants().size()) {
        return Optional.of(replace(plan, parents, journal.successors(), true));
      }
    }
    return Optional.empty();
  }

  /**
   * Without its journal a reshard is passed by starting the new shards where they are now.
   *
   * @param live the serving shards' positions
   */
  static Optional<Joined> skip(
      KeyspacePlan plan, Map<String, ShardSplit> ended, Map<String, GtidSet> live) {
    if (!plan.shards().stream()
        .allMatch(shard -> live.containsKey(shard) || ended.containsKey(shard))) {
      return Optional.empty();
    }
    Map<String, GtidSet> successors = new TreeMap<>(live);
    successors.keySet().removeIf(plan.shards()::contains);
    return Optional.of(
            replace(
                plan,
                ended.values().stream().filter(split -> !live.containsKey(split.shard())).toList(),
                successors,
                false))
        .filter(joined -> !joined.ended.isEmpty());
  }

  private static Joined replace(
      KeyspacePlan plan,
      List<ShardSplit> parents,
      Map<String, GtidSet> successors,
      boolean seamless) {
    List<String> ended = parents.stream().map(ShardSplit::shard).toList();
    int epoch = parents.stream().mapToInt(ShardSplit::epoch).max().orElse(0) + 1;
    Map<String, Map<String, TableState>> states = new TreeMap<>();
    successors.keySet().forEach(shard -> states.put(shard, new TreeMap<>()));
    Map<String, Entry> entries = new TreeMap<>(plan.tables());
    entries.replaceAll(
        (table, entry) -> {
          if (ended.stream().noneMatch(entry.since()::containsKey)) {
            return entry;
          }
          List<TableState> last =
              parents.stream()
                  .flatMap(parent -> Stream.ofNullable(parent.tables().get(table)))
                  .toList();
          boolean goesOn =
              seamless
                  && last.size() == parents.size()
                  && last.stream().allMatch(state -> continues(state, last.get(0), entry));
          Map<String, Since> since = new TreeMap<>(entry.since());
          since.keySet().removeAll(ended);
          long copied = last.stream().mapToLong(TableState::copiedRows).sum();
          for (Map.Entry<String, Map<String, TableState>> shard : states.entrySet()) {
            GtidSet position = requireNonNull(successors.get(shard.getKey()));
            since.put(shard.getKey(), new Since(position, null));
            shard
                .getValue()
                .put(
                    table,
                    new TableState(
                        goesOn ? last.get(0).plan() : entry.plan(),
                        null,
                        goesOn ? Phase.STREAMING : Phase.STALE,
                        position,
                        null,
                        copied));
            copied = 0;
          }
          return new Entry(entry.plan(), since, entry.lineage(), entry.status());
        });
    List<ShardSplit> splits =
        states.entrySet().stream()
            .map(
                shard ->
                    new ShardSplit(
                        plan.keyspace(),
                        shard.getKey(),
                        epoch,
                        requireNonNull(successors.get(shard.getKey())),
                        shard.getValue(),
                        Map.of(),
                        null,
                        parents.get(0).changedAt()))
            .toList();
    List<String> shards =
        Stream.concat(
                plan.shards().stream().filter(shard -> !ended.contains(shard)),
                successors.keySet().stream())
            .sorted()
            .toList();
    return new Joined(
        new KeyspacePlan(plan.keyspace(), shards, plan.firstTables(), entries), ended, splits);
  }

  /**
   * A journal carries no copy's progress, and says nothing of the one shard that a reference table
   * is read from. A replica must follow where the reshard has rounded values.
   */
  private static boolean continues(TableState state, TableState other, Entry entry) {
    SourceTable table = state.plan().table();
    return state.phase() == Phase.STREAMING
        && state.plan().generation().equals(entry.plan().generation())
        && table.definition().equals(other.plan().table().definition())
        && !table.reference()
        && (table.mode().appends() || !table.hasFloats());
  }
}
