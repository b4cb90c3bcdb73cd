package io.millrace.source.enumerator;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.millrace.model.Finding;
import io.millrace.model.Generation;
import io.millrace.model.Ledger;
import io.millrace.model.Ledger.Standing;
import io.millrace.model.PipelineStop;
import io.millrace.model.Progress;
import io.millrace.model.Progress.Status;
import io.millrace.model.Retry;
import io.millrace.model.TargetReview;
import io.millrace.model.TransientFailure;
import io.millrace.source.SourceSettings;
import io.millrace.source.catalog.Moves;
import io.millrace.source.catalog.Shards;
import io.millrace.source.split.Journal;
import io.millrace.source.split.KeyspacePlan;
import io.millrace.source.split.ShardReport;
import io.millrace.source.split.ShardSplit;
import io.millrace.source.vtgate.Vtgate;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The enumerator's own thread, which does all its I/O: it watches the readers' reports and the
 * ledger, revises the plan when either calls for it, and publishes the job's progress.
 */
public final class Planner {
  private static final Logger LOG = LoggerFactory.getLogger(Planner.class);
  private static final long POLL_SECONDS = 2;

  private static final Duration BETWEEN_REPORTS = Duration.ofSeconds(6);
  private static final Duration BETWEEN_SURVEYS = Duration.ofMinutes(5);

  private static final Duration BETWEEN_JOURNALS = Duration.ofSeconds(5);

  /** Lets the other shards' reports of a checkpoint arrive, so that the ledger is written once. */
  private static final long GATHER_MILLIS = 50;

  /** What the source knows of the rest of the job. */
  public record Surroundings(String run, Ledger.@Nullable Factory ledger, TargetReview review)
      implements Serializable {}

  /** Called in the planner's thread. */
  interface Listener {
    void planned(KeyspacePlan plan, List<ShardSplit> newSplits);

    void stopped(PipelineStop stop);
  }

  private final SourceSettings settings;
  private final Surroundings surroundings;
  private final @Nullable KeyspacePlan restored;
  private final Listener listener;
  private final Thread thread = new Thread(this::run, "millrace-planner");
  private final BlockingQueue<ShardReport> inbox = new LinkedBlockingQueue<>();
  private final Reports reports = new Reports();
  private final Retry retry;
  private volatile @Nullable Progress latest;
  private List<String> journals = List.of();
  private long lastJournals;
  private volatile List<Finding> announced = List.of();
  private volatile int raisedByWriters;
  private long lastSurvey;
  private long lastReport = System.nanoTime();
  private volatile boolean closed;

  Planner(
      SourceSettings settings,
      Surroundings surroundings,
      @Nullable KeyspacePlan restored,
      Listener listener) {
    this.settings = settings;
    this.surroundings = surroundings;
    this.restored = restored;
    this.listener = listener;
    retry = new Retry(settings.retryTimeout(), () -> {});
  }

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  /** For any thread. */
  void receive(ShardReport report) {
    inbox.add(report);
  }

  /** For any thread. */
  void close() {
    closed = true;
    thread.interrupt();
  }

  /** How many warnings of a rule stand. For any thread. */
  long standing(String rule) {
    return announced.stream().filter(finding -> finding.rule().equals(rule)).count();
  }

  /** For any thread. */
  long openFindings() {
    return (long) announced.size() + reports.findingCount() + raisedByWriters;
  }

  /** A figure of the last report, or 0. For any thread. */
  long figure(ToLongFunction<Progress> figure) {
    Progress progress = latest;
    return progress == null ? 0 : figure.applyAsLong(progress);
  }

  private void run() {
    Ledger.Factory factory = surroundings.ledger();
    try (Vtgate vtgate = new Vtgate(settings);
        Ledger ledger = factory == null ? new ClockLedger() : factory.open()) {
      retry.run(this::rehearseClosing);
      watch(new Reviser(vtgate, settings, ledger, surroundings), vtgate, ledger);
    } catch (InterruptedException | RuntimeException | Error failure) {
      if (!closed) {
        listener.stopped(PipelineStop.of(failure));
      }
    }
  }

  /**
   * On a JobManager, Flink closes the class loader while it closes the enumerator, so what closing
   * needs must be loaded by then.
   */
  private void rehearseClosing() {
    try (Vtgate rehearsal = new Vtgate(settings)) {
      Shards.of(rehearsal);
    }
  }

  private void watch(Reviser reviser, Vtgate vtgate, Ledger ledger) throws InterruptedException {
    Reviser.Revision revision =
        retry.call(() -> reviser.revise(restored, standings(ledger, restored), Set.of(), true));
    announce(revision);
    retry.run(reporter(ledger, revision));
    while (!closed) {
      long schemaEvents = reports.schemaEvents();
      boolean reported = gatherReports(revision.plan());
      retry.run(() -> reports.pauseBroken(ledger));
      KeyspacePlan known = reports.withLatestLineages(revision.plan());
      KeyspacePlan plan =
          reports.ended().isEmpty() ? known : retry.call(() -> joined(known, vtgate));
      Map<String, Standing> standings = retry.call(() -> standings(ledger, plan));
      stopIfSuperseded(plan, standings);
      Set<String> stale = reports.staleTables(plan);
      // A change to the VSchema, or a DDL that no shard has read yet, is found by looking.
      boolean overdue = System.nanoTime() - lastSurvey > BETWEEN_SURVEYS.toNanos();
      if (plan.tables().entrySet().stream()
              .anyMatch(
                  table ->
                      isOutdated(
                          table.getValue().status(),
                          standings.get(table.getKey()),
                          stale.contains(table.getKey())))
          || overdue
          || trafficSwitched(vtgate)
          || !plan.equals(revision.plan())
          || reports.schemaEvents() != schemaEvents) {
        revision = retry.call(() -> reviser.revise(plan, standings, stale, false));
        announce(revision);
      }
      // A slow checkpoint must not make the job look dead.
      if (reported || System.nanoTime() - lastReport > BETWEEN_REPORTS.toNanos()) {
        retry.run(reporter(ledger, revision));
        lastReport = System.nanoTime();
      }
    }
  }

  private static boolean isOutdated(Status status, @Nullable Standing standing, boolean stale) {
    return switch (status) {
      case ACTIVE -> stale || standing != Standing.CURRENT;
      case PAUSED -> standing == Standing.PAUSED;
      case HELD -> standing != Standing.PAUSED;
      case DROPPED -> false;
    };
  }

  /** The new shards' splits go out at once, with the plan that has them. */
  private KeyspacePlan joined(KeyspacePlan plan, Vtgate vtgate) {
    Map<String, ShardSplit> ended = reports.ended();
    Optional<Reshards.Joined> joined = Reshards.join(plan, ended);
    if (joined.isEmpty()
        && ended.values().stream().anyMatch(split -> Journal.LOST.equals(split.journal()))) {
      joined = Reshards.skip(plan, ended, Shards.positions(vtgate, Shards.of(vtgate)));
    }
    joined.ifPresent(
        next -> {
          LOG.info(
              "resharded: {} became {}",
              next.ended(),
              next.splits().stream().map(ShardSplit::shard).toList());
          reports.forget(next.ended());
          listener.planned(next.plan(), next.splits());
        });
    return joined.map(Reshards.Joined::plan).orElse(plan);
  }

  /** MoveTables shows in no stream. */
  private boolean trafficSwitched(Vtgate vtgate) {
    if (lastJournals != 0 && System.nanoTime() - lastJournals < BETWEEN_JOURNALS.toNanos()) {
      return false;
    }
    List<String> before = journals;
    try {
      journals = Moves.journals(vtgate, Shards.of(vtgate).get(0));
    } catch (TransientFailure away) {
      // The readers meet the same fault, and say so.
    }
    lastJournals = System.nanoTime();
    return !journals.equals(before);
  }

  private boolean gatherReports(KeyspacePlan plan) throws InterruptedException {
    ShardReport first = inbox.poll(POLL_SECONDS, TimeUnit.SECONDS);
    if (first == null) {
      return false;
    }
    Thread.sleep(GATHER_MILLIS);
    List<ShardReport> gathered = new ArrayList<>(List.of(first));
    inbox.drainTo(gathered);
    gathered.stream()
        .filter(report -> plan.shards().contains(report.shard()))
        .forEach(report -> reports.add(report, plan));
    return true;
  }

  private void announce(Reviser.Revision revision) {
    revision.findings().stream()
        .filter(finding -> !announced.contains(finding))
        .forEach(finding -> LOG.warn("{}", finding));
    announced = revision.findings();
    lastSurvey = System.nanoTime();
    listener.planned(revision.plan(), revision.newSplits());
  }

  private Runnable reporter(Ledger ledger, Reviser.Revision revision) {
    Progress progress = reports.progress(surroundings.run(), revision);
    latest = progress;
    return () -> {
      ledger.report(progress);
      raisedByWriters = ledger.raisedFindings(progress).size();
    };
  }

  private static Map<String, Standing> standings(Ledger ledger, @Nullable KeyspacePlan plan) {
    Map<String, Generation> held =
        plan == null
            ? Map.of()
            : plan.tables().entrySet().stream()
                .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().plan().generation()));
    return ledger.standings(held);
  }

  private static void stopIfSuperseded(KeyspacePlan plan, Map<String, Standing> standings) {
    standings.forEach(
        (table, standing) -> {
          // A table that is not read keeps the generation that it was restored with.
          if (standing == Standing.SUPERSEDED
              && requireNonNull(plan.tables().get(table)).status() == Status.ACTIVE) {
            throw new PipelineStop(
                "superseded",
                table,
                "Another job of this pipeline has started a newer copy of " + table + ".",
                "run one job per pipeline, or give the other its own name and database.");
          }
        });
  }
}
