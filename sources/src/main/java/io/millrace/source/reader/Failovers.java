package io.millrace.source.reader;

import static java.util.stream.Collectors.toSet;

import io.millrace.model.Finding;
import io.millrace.model.GtidSet;
import io.millrace.model.PipelineStop;
import io.millrace.source.catalog.ShardCatalog;
import io.millrace.source.vtgate.VitessErrors;
import java.util.Set;

/** What an emergency reparent means for rows that have already been sent. */
final class Failovers {
  static final String RULE = "transactions-lost";

  private Failovers() {}

  /** Fails if the position holds transactions that the primary lacks. */
  static void requireKnown(String shard, GtidSet position, GtidSet primary) {
    if (primary.contains(position)) {
      return;
    }
    Set<String> servers =
        primary.intervals().stream().map(GtidSet.Interval::server).collect(toSet());
    if (position.intervals().stream().map(GtidSet.Interval::server).noneMatch(servers::contains)) {
      throw new PipelineStop(
          "position-diverged",
          "",
          "The job is at %s, but the primary of shard %s has only %s. It is another database."
              .formatted(position, shard, primary),
          "check source.endpoint and source.start, or " + VitessErrors.START_AFRESH);
    }
    throw new PipelineStop(
        RULE,
        "",
        "Shard %s has lost transactions that may be in ClickHouse, as an emergency reparent can: the job is at %s, and the primary has only %s."
            .formatted(shard, position, primary),
        "'millrace verify PIPELINE' shows the rows that differ.");
  }

  /** The primary has had the mark, so having all that it has now means having that. */
  static void requireReached(String shard, GtidSet mark, GtidSet current) {
    if (!current.contains(mark)) {
      throw new PipelineStop(
          RULE,
          "",
          "A table was copied, or was to begin, at %s, but the primary of shard %s has lost some of those transactions."
              .formatted(mark, shard),
          "'millrace verify PIPELINE' shows the rows that differ.");
    }
  }

  /**
   * Whether an emergency reparent lies ahead of a position. Rows that were sent beyond the position
   * may then be gone from the shard, and no GTID shows it.
   */
  static boolean emergencyAfter(ShardCatalog catalog, GtidSet position) {
    return catalog
        .sidecar(
            "select replication_position from _vt.reparent_journal where action_name not like 'Planned%' and action_name not like 'Init%' order by time_created_ns desc limit 1")
        .stream()
        .anyMatch(
            row ->
                GtidSet.parse(row.text(0)).contains(position)
                    || !position.contains(GtidSet.parse(row.text(0))));
  }

  /** In seconds; 0 if the shard does not say. */
  static long lastReparent(ShardCatalog catalog) {
    return catalog
        .sidecar("select ifnull(max(time_created_ns) div 1000000000, 0) from _vt.reparent_journal")
        .stream()
        .mapToLong(row -> Long.parseLong(row.text(0)))
        .max()
        .orElse(0);
  }

  static Finding doubt(String shard) {
    return Finding.warning(
        RULE,
        "",
        "Shard %s had an emergency reparent after the job's saved position. Rows that were written to ClickHouse after that position may be gone from the shard."
            .formatted(shard),
        "run 'millrace verify PIPELINE', and 'millrace resync' on each table that differs.");
  }
}
