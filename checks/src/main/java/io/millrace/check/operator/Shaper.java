package io.millrace.check.operator;

import static java.util.Objects.requireNonNull;

import io.millrace.check.ConnectSettings;
import io.millrace.check.Deployment;
import io.millrace.check.Review;
import io.millrace.check.schema.KnownTable;
import io.millrace.model.Finding;
import io.millrace.model.Ledger;
import io.millrace.model.Origin;
import io.millrace.model.PipelineStop;
import io.millrace.model.Retry;
import io.millrace.model.Rows;
import io.millrace.model.StreamEvent;
import io.millrace.model.TableLayout;
import io.millrace.model.TargetCatalog;
import io.millrace.transform.shape.Change;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The work of {@link ShapeOperator}, without Flink. For one thread. */
final class Shaper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Shaper.class);
  private static final long MILLIS_BETWEEN_LOOKS = 1000;

  private record Part(String shard, String table) {}

  private final ConnectSettings settings;
  private final Deployment deployment;
  private final ShapeOperator.Scope scope;
  private final WatchedTargets targets;
  private final ShapeOperator.Faults faults;
  private final Retry retry;
  private final Clock clock;

  /** Only tables in connect mode are here. */
  private final Map<Part, KnownTable> tables = new HashMap<>();

  private final Map<KnownTable, TableMapper> mappers = new HashMap<>();
  private final Map<Part, TableMapper> current = new HashMap<>();
  private final Set<Finding> announced = new HashSet<>();
  private final Map<String, Integer> brokenGenerations = new HashMap<>();
  private long lastLook;
  private long lastNanos;

  Shaper(
      ConnectSettings settings,
      ShapeOperator.Scope scope,
      TargetCatalog catalog,
      ShapeOperator.Faults faults,
      Retry retry,
      Clock clock) {
    this.faults = faults;
    this.settings = settings;
    this.scope = scope;
    this.retry = retry;
    this.clock = clock;
    deployment = settings.compile();
    targets = new WatchedTargets(catalog);
  }

  List<StreamEvent> apply(StreamEvent event) throws InterruptedException {
    Origin origin = event.origin();
    if (brokenGenerations.getOrDefault(origin.table(), 0) >= origin.generation()) {
      return List.of();
    }
    try {
      return shape(event);
    } catch (PipelineStop stop) {
      Ledger.Factory factory = faults.ledger();
      Optional<Finding> reason =
          stop.findings().stream()
              .filter(finding -> finding.isError() && finding.table().equals(origin.table()))
              .findFirst();
      if (factory == null || reason.isEmpty()) {
        throw stop;
      }
      try (Ledger ledger = factory.open()) {
        retry.run(() -> ledger.pause(origin.table(), reason.get()));
      }
      brokenGenerations.put(origin.table(), origin.generation());
      return List.of();
    }
  }

  private List<StreamEvent> shape(StreamEvent event) throws InterruptedException {
    Origin origin = event.origin();
    Part part = new Part(origin.shard(), origin.table());
    if (event instanceof StreamEvent.Layout && scope.includes(origin.layout())) {
      accept(part, origin.layout());
    } else if (event instanceof Rows rows && tables.containsKey(part)) {
      if (Math.abs(clock.millis() - lastLook) >= MILLIS_BETWEEN_LOOKS) {
        look();
      }
      // A topic that a row names may need a look at its table, so the batch is retried as a whole.
      return retry.call(() -> map(rows, mapperOf(part)));
    }
    return List.of(event);
  }

  /**
   * A DDL in the source and one in the target often come together, so the target is looked at anew.
   */
  private void accept(Part part, TableLayout layout) throws InterruptedException {
    KnownTable before = tables.remove(part);
    current.remove(part);
    if (layout.isDropped()) {
      return;
    }
    KnownTable table = KnownTable.live(layout);
    tables.put(part, before == null ? table : table.since(before.layout().columnNames()));
    if (before != null) {
      mappers.keySet().retainAll(Set.copyOf(tables.values()));
      look();
    }
    retry.run(() -> mapperOf(part));
  }

  private void look() throws InterruptedException {
    if (retry.call(targets::refresh)) {
      mappers.clear();
      current.clear();
    }
    lastLook = clock.millis();
  }

  private TableMapper mapperOf(Part part) {
    return current.computeIfAbsent(
        part, unseen -> mappers.computeIfAbsent(requireNonNull(tables.get(part)), this::compile));
  }

  private TableMapper compile(KnownTable table) {
    Review review = new Review(deployment, List.of(table), targets.schema());
    judge(review.ofEachTable(settings::acknowledges));
    return new TableMapper(review.flows().get(0), targets.schema(), this::judge);
  }

  private void judge(List<Finding> findings) {
    List<Finding> standing = settings.standing(findings);
    PipelineStop.onErrors(standing);
    standing.stream().filter(announced::add).forEach(finding -> LOG.warn("{}", finding));
  }

  private List<StreamEvent> map(Rows rows, TableMapper mapper) {
    Change change =
        new Change(
            rows,
            Math.max(lastNanos, ChronoUnit.MICROS.between(Instant.EPOCH, clock.instant()) * 1000));
    List<StreamEvent> batches = mapper.map(rows, change, faults.deadLetters());
    lastNanos = change.nanos();
    return batches;
  }

  @Override
  public void close() {
    targets.close();
  }
}
