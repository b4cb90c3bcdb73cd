package io.millrace.job.verify;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Compares one table. It walks the source by key range and looks each range up in the target, then
 * looks for rows that only the target has. It holds one range at a time.
 */
final class TableVerifier {
  static final int MAX_REPORTED = 1000;

  private static final int VALUES_PER_PAGE = 100_000;
  private static final int SUSPECTS_PER_BATCH = 2000;
  private static final int ROUNDS = 3;

  /**
   * @param rows the source's, without those that the TTL has expired
   * @param gaveUp why the table could not be shown to be equal, apart from its differences
   */
  record Result(
      long rows, List<String> differences, List<String> unsettled, Optional<String> gaveUp) {}

  /** Both sides of one key, at about one moment. */
  private record Look(List<Row> source, List<Row> target) {
    boolean agrees() {
      return source.equals(target) && source.size() <= 1;
    }
  }

  private final SourceSide source;
  private final TargetSide target;
  private final Comparison comparison;
  private final RunningJob job;
  private final int pageSize;
  private final Set<Row> suspects = new LinkedHashSet<>();
  private final Map<Row, String> differences = new LinkedHashMap<>();
  private final Set<Row> unsettled = new LinkedHashSet<>();
  private long rows;
  private long agreeing;
  private boolean jobBehind;

  TableVerifier(SourceSide source, TargetSide target, RunningJob job) {
    this.source = source;
    this.target = target;
    this.job = job;
    comparison = source.comparison();
    pageSize = Math.max(100, Math.min(VALUES_PER_PAGE / comparison.columns().size(), 10_000));
  }

  Result verify() {
    source.shards().forEach(this::walk);
    // At rest, if the target has as many rows as agreed, it has no other.
    boolean atRest = job.progress().isEmpty();
    boolean keepsMore = source.table().planned().keepDroppedPartitions();
    long stored = keepsMore ? rows : target.count();
    if (hasRoom() && !keepsMore && (!atRest || agreeing != rows || stored != rows)) {
      findSurplus();
    }
    settle();
    return new Result(
        rows,
        differences.entrySet().stream()
            .map(entry -> comparison.show(entry.getKey()) + ": " + entry.getValue())
            .toList(),
        unsettled.stream().map(comparison::show).toList(),
        gaveUp(atRest && differences.isEmpty() && agreeing == rows && stored < rows));
  }

  private Optional<String> gaveUp(boolean fewerStored) {
    if (jobBehind) {
      return Optional.of("the job is too far behind to tell");
    } else if (!hasRoom()) {
      return Optional.of("stopped there, and the rest was not compared");
    }
    return fewerStored
        ? Optional.of("but ClickHouse has fewer, so shards share a key")
        : Optional.empty();
  }

  private void walk(String shard) {
    Optional<Row> last = Optional.empty();
    while (hasRoom()) {
      // The extra row shows a repeated key at the edge of a page.
      List<Row> page = source.page(shard, last, pageSize + 1);
      boolean more = page.size() > pageSize;
      Map<Row, List<Row>> expected = comparison.byKey(target.unexpired(page));
      if (more && !sameKey(page.get(pageSize - 1), page.get(pageSize))) {
        expected.remove(page.get(pageSize).only(comparison.key()));
      }
      Map<Row, List<Row>> found = comparison.byKey(target.withKeys(expected.keySet()));
      expected.forEach(
          (key, sourceRows) -> {
            rows += sourceRows.size();
            if (new Look(sourceRows, found.getOrDefault(key, List.of())).agrees()) {
              agreeing++;
            } else {
              suspect(key);
            }
          });
      if (!more) {
        return;
      }
      last = Optional.of(page.get(pageSize - 1));
    }
  }

  private boolean sameKey(Row one, Row other) {
    return one.only(comparison.key()).equals(other.only(comparison.key()));
  }

  private void findSurplus() {
    List<Row> keys = new ArrayList<>();
    target.scanKeys(
        key -> {
          keys.add(key);
          if (keys.size() == pageSize) {
            suspectAbsent(keys);
          }
          return hasRoom();
        });
    suspectAbsent(keys);
  }

  private void suspectAbsent(List<Row> keys) {
    Set<Row> present = readSource(keys).keySet();
    keys.stream().filter(key -> !present.contains(key)).forEach(this::suspect);
    keys.clear();
  }

  private void suspect(Row key) {
    if (hasRoom() && !differences.containsKey(key) && !unsettled.contains(key)) {
      suspects.add(key);
    }
    if (suspects.size() >= SUSPECTS_PER_BATCH) {
      settle();
    }
  }

  /**
   * Reads the suspects again. Beside a running job a key differs only if both sides stand still for
   * two rounds, each of which waits for the job; one round could be fooled by a change that is
   * undone.
   */
  private void settle() {
    Map<Row, Look> previous = new HashMap<>();
    for (int round = 1; round <= ROUNDS && !suspects.isEmpty(); round++) {
      Map<Row, List<Row>> before = readSource(suspects);
      RunningJob.Wait wait = job.awaitPresent(source.table().name());
      if (wait == RunningJob.Wait.STILL_BEHIND) {
        jobBehind = true;
        break;
      }
      Map<Row, List<Row>> found = comparison.byKey(target.withKeys(suspects));
      Map<Row, List<Row>> after =
          wait == RunningJob.Wait.NOT_RUNNING ? before : readSource(suspects);
      for (Row key : List.copyOf(suspects)) {
        List<Row> held = found.getOrDefault(key, List.of());
        Look early = new Look(before.getOrDefault(key, List.of()), held);
        Look late = new Look(after.getOrDefault(key, List.of()), held);
        boolean standsStill = early.equals(late) && late.equals(previous.put(key, late));
        if (early.agrees() || late.agrees()) {
          suspects.remove(key);
        } else if (wait == RunningJob.Wait.NOT_RUNNING || standsStill) {
          suspects.remove(key);
          differences.put(key, comparison.explain(late.source, late.target));
        }
      }
    }
    unsettled.addAll(suspects);
    suspects.clear();
  }

  private Map<Row, List<Row>> readSource(Collection<Row> keys) {
    return comparison.byKey(target.unexpired(source.withKeys(keys)));
  }

  private boolean hasRoom() {
    return !jobBehind && differences.size() + unsettled.size() < MAX_REPORTED;
  }
}
