package io.millrace.sink.target;

import io.millrace.model.Mode;
import io.millrace.model.PipelineStop;
import io.millrace.sink.OnDrop;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.client.Sql;
import io.millrace.sink.ledger.LedgerTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Creates, alters and replaces one target. Each method starts from what ClickHouse has, so it is
 * safe to repeat. What cannot be altered safely is copied into a shadow table, which takes the
 * target's place when it is complete.
 */
public record Target(ClickHouse clickHouse, SinkSettings settings, TargetDesign design) {
  private static final String SHADOW = "_millrace_next_";
  private static final String TRIAL = "_millrace_trial_";

  /** What {@link #fit} has come to. */
  public sealed interface Outcome {}

  /**
   * @param table the target or its shadow
   */
  public record Ready(String table, String uuid, TargetRecord record) implements Outcome {}

  /** The table cannot follow within this generation, and has not been altered. */
  public record NeedsRecopy(String reason) implements Outcome {}

  public static String shadowOf(String target) {
    return SHADOW + target;
  }

  /** The latest generation that a target or its shadow has been fitted to. */
  public static int highestGeneration(ClickHouse clickHouse, String database, String target) {
    return ExistingTable.read(clickHouse, database, List.of(target, shadowOf(target)))
        .values()
        .stream()
        .mapToInt(ExistingTable::generation)
        .max()
        .orElse(0);
  }

  /**
   * Makes a table fit the design.
   *
   * @param copies whether the generation copies the existing rows
   * @param dropped the columns that every shard has dropped
   */
  public Outcome fit(int generation, boolean copies, Collection<String> dropped) {
    Map<String, ExistingTable> tables = read();
    if (!tables.containsKey(design.name())) {
      LedgerTable.inDatabase(
          clickHouse, settings, design.createTable(generation, settings.replication()));
      tables = read();
    }
    PipelineStop.onErrors(Targets.refusals(design, tables));
    ExistingTable target = Objects.requireNonNull(tables.get(design.name()));
    ExistingTable shadow = tables.get(shadowOf(design.name()));
    if (target.generation() > generation) {
      throw new PipelineStop(
          "superseded",
          design.layout().table(),
          design.database() + "." + design.name() + " already holds a later copy than this job's.",
          "run one job per pipeline, and start this one again.");
    }
    if (shadow != null && shadow.generation() == generation) {
      return follow(shadow, dropped);
    }
    if (shadow != null) {
      drop(shadow.name());
    }
    return target.generation() == generation
        ? follow(target, dropped)
        : begin(target, generation, copies);
  }

  /** Puts a complete shadow table in the target's place. */
  public void swap(int generation) {
    String shadow = shadowOf(design.name());
    // EXCHANGE is its own inverse, so a repeat must see that it has been done.
    if (Optional.ofNullable(read().get(shadow))
        .filter(t -> t.generation() == generation)
        .isPresent()) {
      clickHouse.execute("EXCHANGE TABLES " + design.quotedName() + " AND " + inDdl(shadow));
    }
    drop(shadow);
  }

  /** Drops the target, its shadow and its view, as far as they are this pipeline's. */
  public void dropAll() {
    read().values().stream()
        .filter(table -> table.belongsTo(design.owner()))
        .forEach(table -> drop(table.name()));
  }

  public boolean exists() {
    return read().containsKey(design.name());
  }

  private Outcome follow(ExistingTable table, Collection<String> dropped) {
    Fitting.Plan plan = Fitting.withinGeneration(design, table, dropped, onDrop());
    return plan.obstacle().isPresent()
        ? new NeedsRecopy(plan.obstacle().get())
        : alter(table, plan);
  }

  private Outcome begin(ExistingTable target, int generation, boolean copies) {
    Fitting.Plan plan = Fitting.forNewGeneration(design, target, generation, onDrop());
    if (plan.obstacle().isEmpty()) {
      return alter(target, plan);
    }
    if (design.mode() == Mode.LOG) {
      throw new PipelineStop(
          "target-differs",
          design.layout().table(),
          "The log %s.%s cannot take the new rows beside its old ones: %s."
              .formatted(design.database(), design.name(), plan.obstacle().get()),
          "rename it in ClickHouse and run again, which starts a new log.");
    }
    if (!copies) {
      return new NeedsRecopy(plan.obstacle().get());
    }
    new Dependents(clickHouse, design).requireNoneOn(disturbed(plan), true);
    // Emptied and without keys, a likeness of the target takes any change, and keeps the user's
    // own.
    String trial = tryOn(target, plan, new TableClauses(target.engine()).withoutKeys());
    String clauses =
        new TableClauses(target.engine()).with(design, target.record().orElseThrow().storage());
    clickHouse.queryLarge(
        "CREATE TABLE %s AS %s ENGINE = %s COMMENT %s"
            .formatted(
                inDdl(shadowOf(design.name())),
                quoted(trial),
                clauses,
                Sql.text(plan.result().toComment())));
    drop(trial);
    ExistingTable shadow = Objects.requireNonNull(read().get(shadowOf(design.name())));
    return new Ready(shadow.name(), shadow.uuid(), plan.result());
  }

  private Ready alter(ExistingTable table, Fitting.Plan plan) {
    if (!disturbed(plan).isEmpty()) {
      new Dependents(clickHouse, design).requireNoneOn(disturbed(plan), false);
      drop(tryOn(table, plan, new TableClauses(table.engine()).unreplicated()));
    }
    plan.steps().forEach(step -> clickHouse.queryLarge(step.sql(inDdl(table.name()))));
    String view = design.finalView();
    if (view != null && table.name().equals(design.name())) {
      clickHouse.queryLarge(design.createView(inDdl(view), plan.result()));
    }
    return new Ready(table.name(), table.uuid(), plan.result());
  }

  /** Takes the steps on an empty likeness first, so that the table itself takes all or none. */
  private String tryOn(ExistingTable table, Fitting.Plan plan, String engine) {
    String trial = TRIAL + design.name();
    drop(trial);
    clickHouse.execute(
        "CREATE TABLE " + inDdl(trial) + " AS " + quoted(table.name()) + " ENGINE = " + engine);
    try {
      plan.steps().stream()
          .filter(step -> !step.command().isEmpty())
          .forEach(step -> clickHouse.queryLarge(step.sql(inDdl(trial))));
    } catch (PipelineStop refusal) {
      drop(trial);
      List<String> commands =
          plan.steps().stream()
              .map(Alteration::command)
              .filter(command -> !command.isEmpty())
              .toList();
      throw new PipelineStop(
          "dependent-objects",
          design.layout().table(),
          "%s.%s needs %s, which something of its own prevents. Nothing has been altered. %s"
              .formatted(
                  design.database(),
                  design.name(),
                  String.join(", ", commands),
                  refusal.findings().get(0).cause()),
          "remove the index, default or TTL that ClickHouse names, run again, and then add it back.");
    }
    return trial;
  }

  private static List<String> disturbed(Fitting.Plan plan) {
    return plan.steps().stream().flatMap(step -> step.disturbs().stream()).distinct().toList();
  }

  private OnDrop onDrop() {
    return Objects.requireNonNullElse(
        settings.forLayout(design.layout()).onDropColumn(), settings.onDropColumn());
  }

  private Map<String, ExistingTable> read() {
    List<String> names = new ArrayList<>(List.of(design.name(), shadowOf(design.name())));
    Optional.ofNullable(design.finalView()).ifPresent(names::add);
    return ExistingTable.read(clickHouse, design.database(), names);
  }

  private void drop(String table) {
    clickHouse.execute(
        "DROP TABLE IF EXISTS " + inDdl(table) + " SETTINGS max_table_size_to_drop = 0");
  }

  private String inDdl(String table) {
    return quoted(table) + settings.replication().onCluster();
  }

  private String quoted(String table) {
    return Sql.table(design.database(), table);
  }
}
