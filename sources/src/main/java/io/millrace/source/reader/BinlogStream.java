package io.millrace.source.reader;

import static java.util.stream.Collectors.toMap;

import binlogdata.Binlogdata;
import binlogdata.Binlogdata.FieldEvent;
import binlogdata.Binlogdata.VEvent;
import binlogdata.Binlogdata.VEventType;
import io.millrace.model.Finding;
import io.millrace.model.GtidSet;
import io.millrace.model.Mode;
import io.millrace.model.Names;
import io.millrace.model.PipelineStop;
import io.millrace.model.TransientFailure;
import io.millrace.source.TabletType;
import io.millrace.source.catalog.ShardCatalog.LiveTable;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.ddl.DdlReader;
import io.millrace.source.reader.BinlogWorker.Place;
import io.millrace.source.split.Journal;
import io.millrace.source.split.TablePlan;
import io.millrace.source.value.ImageWriter;
import io.millrace.source.vtgate.VStreamCall;
import io.millrace.source.vtgate.VitessErrors;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One binlog stream of a {@link BinlogWorker}, from its opening to its end. */
final class BinlogStream {
  private static final Logger LOG = LoggerFactory.getLogger(BinlogStream.class);

  /** G1 treats arrays from 512 KiB as humongous in a small heap, which costs marking cycles. */
  private static final int BATCH_BYTES = 256 << 10;

  /** Their pauses outlast the five seconds after which a tablet's schema tracker tries again. */
  private static final int MAX_REOPENINGS = 5;

  enum End {
    /** The rules must change, which is for the next worker. */
    FINAL,
    /** The primary has served its turn. */
    LEAVE_PRIMARY,
    /** Another tablet may serve better. */
    REOPEN,
    /** A FIELD event could not be judged. That can pass. */
    UNSURE
  }

  private final BinlogWorker worker;
  private final ShardAccess access;
  private final int reopenings;
  private final List<SourceTable> tables;
  private final SchemaFollower follower;
  private final BinlogDecoder decoder;
  private final Vantage vantage;
  private final Lookout lookout;
  private final Silence silence;
  private final Map<String, Finding> broken = new TreeMap<>();
  private @Nullable Journal journal;
  private Optional<End> end = Optional.empty();
  private boolean viaPrimary;
  private int schemaEvents;

  /**
   * @param reopenings how often a stream has been unsure at this position
   */
  BinlogStream(BinlogWorker worker, Vantage vantage, Place place, int reopenings) {
    this.vantage = vantage;
    this.worker = worker;
    this.reopenings = reopenings;
    access = worker.access;
    tables = worker.task().tables().values().stream().map(TablePlan::table).toList();
    follower =
        new SchemaFollower(access.settings(), access.shard(), place.tables(), place.shadows());
    decoder = new BinlogDecoder(access.shard(), place.position());
    lookout = new Lookout(vantage, follower);
    silence = new Silence(worker, vantage);
  }

  /**
   * @param needsPrimary whether only the primary still has the binlog from here
   */
  End follow(boolean needsPrimary) throws InterruptedException {
    LayoutGuard guard = new LayoutGuard(vantage.witness(), vantage.witness().tables());
    TrackedSchemas tracked = new TrackedSchemas(vantage.witness());
    lookout.look(guard.opening());
    settle();
    flush();
    // A replica that lags can stand between two DDLs which the primary shows as none.
    viaPrimary =
        vantage.type() != TabletType.PRIMARY
            && (needsPrimary
                || (!worker.hasPassed(guard.opening()) && access.catalog().changedLately()));

    silence.begin();
    try (VStreamCall call =
        access.vtgate().stream(
            Requests.binlog(
                access.settings(), tabletType(), access.shard(), decoder.position(), tables))) {
      while (end.isEmpty()) {
        for (VEvent event : call.next()) {
          if (end.isEmpty()) {
            handle(event, guard, tracked);
            settle();
          }
        }
        // Small transactions are merged while more are waiting, and never held back otherwise.
        if (end.isPresent() || !call.hasUnread() || decoder.bufferedBytes() >= BATCH_BYTES) {
          flush();
        }
      }
      if (journal != null) {
        worker.deliver(new Step.Ended(journal));
      }
      return end.get();
    } catch (TransientFailure failure) {
      if (decoder.hasOpenRows()) {
        worker.suspectLoss();
      }
      return afterFailure(failure);
    }
  }

  private TabletType tabletType() {
    return viaPrimary ? TabletType.PRIMARY : vantage.type();
  }

  /** A binlog that cannot be read any further costs every table its unread changes. */
  End afterStop(PipelineStop stop) throws InterruptedException {
    Finding why = stop.findings().get(0);
    if (!List.of(
            VitessErrors.BINLOG_PURGED,
            VitessErrors.UNREADABLE_BINLOG,
            VitessErrors.SHARD_DELETED,
            Failovers.RULE)
        .contains(why.rule())) {
      throw stop;
    }
    distrust(new Distrust(why.rule(), tables, why.cause(), why.fix()));
    flush();
    return End.FINAL;
  }

  /**
   * Rows may have been sent that the shard has lost. Returns whether a table is copied again for
   * that.
   */
  boolean afterEmergency() throws InterruptedException {
    List<SourceTable> recopied =
        tables.stream().filter(table -> Distrust.mayRecopy(table, access.settings())).toList();
    if (recopied.size() < tables.size()) {
      worker.deliver(new Step.Noticed(Failovers.doubt(access.shard())));
    }
    recopied.forEach(
        table ->
            follower.leaveOut(
                table.name(), "an emergency reparent may have lost rows that were sent"));
    flush();
    return !recopied.isEmpty();
  }

  private void distrust(Distrust distrust) {
    broken.putAll(distrust.apply(access.settings(), follower));
  }

  /** Vitess fails on rows that do not fit the live table, and names the table in its error. */
  private End afterFailure(TransientFailure failure) throws InterruptedException {
    if (!failure.finding().rule().equals(VitessErrors.SCHEMA_MISMATCH)) {
      throw failure;
    }
    String error = failure.finding().cause();
    Map<String, LiveTable> live = vantage.witness().tables();
    List<SourceTable> named = tables.stream().filter(table -> mentions(error, table)).toList();
    for (SourceTable table : named.isEmpty() ? tables : named) {
      actOn(table, LayoutGuard.judge(table, Optional.ofNullable(live.get(table.name()))));
    }
    if (!follower.mustEnd() && reopenings >= MAX_REOPENINGS) {
      named.forEach(
          table -> actOn(table, new LayoutGuard.Untrusted("Vitess cannot match them to it")));
    }
    flush();
    if (!follower.mustEnd() && reopenings >= MAX_REOPENINGS) {
      throw failure;
    }
    return follower.mustEnd() ? End.FINAL : End.UNSURE;
  }

  private void handle(VEvent event, LayoutGuard guard, TrackedSchemas tracked) {
    if (event.getType() == VEventType.BEGIN && decoder.hasOpenRows()) {
      throw new TransientFailure(
          "vitess-unavailable",
          "vtgate changed tablets within a transaction of shard " + access.shard() + ".",
          "check the shard's tablets.");
    }
    decoder.accept(event);
    switch (event.getType()) {
      case JOURNAL -> onJournal(event.getJournal(), event.getTimestamp());
      case HEARTBEAT -> {
        if (silence.onHeartbeat(decoder.position(), tabletType()) && !decoder.hasOpenRows()) {
          end = Optional.of(End.REOPEN);
        }
        return;
      }
      case FIELD -> checkField(event.getFieldEvent(), guard, tracked);
      case DDL -> onDdl(event.getStatement(), decoder.hasRepeated());
      case OTHER -> {
        schemaEvents++;
        lookout.onOther(event.getTimestamp());
      }
      case INSERT, UPDATE, DELETE, REPLACE -> onStatement(event.getDml());
      default -> {}
    }
    silence.broken();
  }

  /** The position after a journal is never taken: a stream from there would not see it again. */
  private void onJournal(Binlogdata.Journal event, long seconds) {
    if (event.getMigrationType() == Binlogdata.MigrationType.SHARDS) {
      journal =
          new Journal(
              event.getParticipantsList().stream()
                  .map(participant -> participant.getShard())
                  .sorted()
                  .toList(),
              event.getShardGtidsList().stream()
                  .collect(toMap(next -> next.getShard(), next -> GtidSet.parse(next.getGtid()))));
      follower.onReshard(seconds);
      end = Optional.of(End.FINAL);
    }
  }

  private void onDdl(String statement, boolean repeated) {
    if (repeated) {
      // Reopening at a DDL that comes again would never end.
      LOG.warn(
          "warning [ddl-repeated] Shard {} sent the DDL at {} again. Nothing more is adopted from it.",
          access.shard(),
          decoder.position());
      return;
    }
    schemaEvents++;
    lookout.onDdl();
    follower.onDdl(statement);
  }

  private void onStatement(String statement) {
    List<String> names = DdlReader.namesIn(statement);
    List<SourceTable> named =
        tables.stream().filter(table -> Names.containsIgnoringCase(names, table.name())).toList();
    String cause =
        "On shard %s after %s, a write was logged as a statement, so its rows are unknown."
            .formatted(access.shard(), decoder.position());
    if (named.isEmpty()) {
      LOG.warn(
          "warning [statement-format] {} It names no selected table, but a trigger can write to one.",
          cause);
    }
    distrust(new Distrust("statement-format", named, cause, VitessErrors.FULL_ROW_IMAGES));
  }

  private void checkField(FieldEvent event, LayoutGuard guard, TrackedSchemas tracked) {
    TablePlan plan = worker.task().tables().get(event.getTableName());
    if (plan == null) {
      throw new PipelineStop(
          "vitess-version",
          "",
          "vtgate streams '" + event.getTableName() + "', which was not requested by that name.",
          "use Vitess 23 or later.");
    }
    LayoutGuard.Verdict verdict = guard.check(plan.table(), event);
    if (verdict instanceof LayoutGuard.Trusted
        && tracked.mayMisname(plan.table(), decoder.position())) {
      verdict =
          new LayoutGuard.Unsure(
              "_vt.schema_version has its columns in another order; if schema tracking is off, empty that table");
    }
    if (verdict instanceof LayoutGuard.Trusted) {
      decoder.trust(
          access.originOf(plan),
          ImageWriter.forBinlog(plan.table(), access.charsets()),
          access.wantsPositions(plan.table()));
    } else if (verdict instanceof LayoutGuard.Unsure && reopenings < MAX_REOPENINGS) {
      end = Optional.of(End.UNSURE);
    } else {
      actOn(plan.table(), verdict);
    }
  }

  private void actOn(SourceTable table, LayoutGuard.Verdict verdict) {
    if (verdict instanceof LayoutGuard.Trusted) {
      return;
    }
    String difference =
        verdict instanceof LayoutGuard.Untrusted untrusted
            ? untrusted.difference()
            : verdict instanceof LayoutGuard.Unsure unsure ? unsure.doubt() : "it is gone";
    if (verdict instanceof LayoutGuard.Gone && table.mode() == Mode.REPLICA) {
      follower.leaveOut(table.name(), difference);
    } else if (lookout.changeLiesBehind()) {
      // With no backlog the change lies behind, in that OTHER, and such a DDL recopies by itself.
      follower.leaveOut(table.name(), difference);
    } else {
      String cause =
          "On shard %s, unread changes to %s are older than a change to the table (%s), so their values could arrive under the wrong names."
              .formatted(access.shard(), table.name(), difference);
      distrust(new Distrust("incompatible-schema", List.of(table), cause, ""));
    }
  }

  /** Does what is due at the present position. */
  private void settle() {
    if (end.isEmpty()) {
      lookout.lookIfDue();
    }
    Optional<Look> passed = lookout.compareAt(decoder.position());
    if (passed.isPresent()) {
      worker.passed(passed.get().tables());
      if (viaPrimary && end.isEmpty()) {
        end = Optional.of(End.LEAVE_PRIMARY);
      }
    }
    boolean atStop =
        !worker.task().stops().isEmpty()
            && worker.task().stops().stream().anyMatch(decoder.position()::contains);
    if (atStop || follower.mustEnd()) {
      end = Optional.of(End.FINAL);
    }
  }

  private void flush() throws InterruptedException {
    long began = System.nanoTime();
    if (!broken.isEmpty()) {
      worker.deliver(new Step.Broken(Map.copyOf(broken)));
    }
    Map<String, List<String>> shadows = follower.shadows();
    worker.deliver(
        new Step.Changes(
            decoder.drain(),
            decoder.position(),
            Math.max(silence.idleAsOf(), decoder.commitSeconds() * 1000),
            schemaEvents,
            lookout.isPending() || end.isPresent(),
            follower.takeUpdates(),
            shadows),
        new Place(decoder.position(), follower.tables(), shadows));
    schemaEvents = 0;
    silence.excuse(System.nanoTime() - began);
  }

  private static boolean mentions(String error, SourceTable table) {
    return Pattern.compile("(table|for) " + Pattern.quote(table.name()) + "(?![\\w$])")
        .matcher(error)
        .find();
  }
}
