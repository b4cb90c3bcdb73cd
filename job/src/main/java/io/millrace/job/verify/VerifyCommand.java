package io.millrace.job.verify;

import static io.millrace.job.console.Console.count;

import io.millrace.job.ExitCode;
import io.millrace.job.config.Pipeline;
import io.millrace.job.console.Console;
import io.millrace.model.Finding;
import io.millrace.model.Lineage;
import io.millrace.model.Mode;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.ledger.ClickHouseLedger;
import io.millrace.sink.target.TargetDesign;
import io.millrace.sink.target.Targets;
import io.millrace.source.SourceSettings;
import io.millrace.source.catalog.ColumnChoice;
import io.millrace.source.catalog.Memory;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.catalog.Survey;
import io.millrace.source.vtgate.Vtgate;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Compares every replica with its source table. It writes nothing. */
@Command(name = "verify", description = "Compares the source and ClickHouse, value by value.")
public final class VerifyCommand implements Callable<Integer> {
  private static final int KEYS_SHOWN = 20;

  private final Console console;
  private final Map<String, String> environment;
  private int compared;
  private int failed;
  private int unsettled;

  @Parameters(paramLabel = "PIPELINE", description = "The pipeline file.")
  private Path file;

  public VerifyCommand(Console console, Map<String, String> environment) {
    this.console = console;
    this.environment = environment;
  }

  @Override
  public Integer call() {
    Pipeline pipeline = Pipeline.read(file, environment);
    SinkSettings sink = pipeline.sink().settings();
    try (Vtgate vtgate = new Vtgate(pipeline.source().settings());
        ClickHouse clickHouse = new ClickHouse(sink);
        ClickHouseLedger ledger = new ClickHouseLedger(sink)) {
      clickHouse.greet();
      RunningJob job = new RunningJob(ledger, vtgate, pipeline.checkpointInterval());
      Survey survey = survey(vtgate, pipeline.source().settings(), ledger, job);
      List<Finding> findings = new ArrayList<>(survey.findings());
      findings.addAll(Targets.reviewDesigns(survey.layouts(), sink));
      survey
          .tables()
          .forEach(
              (name, table) ->
                  findings.addAll(
                      ColumnChoice.warnings(
                          name,
                          table.lineage(),
                          pipeline
                              .source()
                              .settings()
                              .selectionOf(name, table.lineage().formerTables()))));
      if (findings.stream()
          .anyMatch(finding -> finding.isError() && !survey.wanted().contains(finding.table()))) {
        console.report(findings, pipeline.listsTables());
        return ExitCode.FAILED;
      }
      findings.forEach(finding -> console.complain(finding.toString()));
      job.presumedDead().ifPresent(console::complain);
      for (String name : survey.wanted()) {
        SourceTable table = survey.tables().get(name);
        if (table == null
            || findings.stream().anyMatch(f -> f.isError() && f.table().equals(name))) {
          notCompared(name, survey.unsettled().getOrDefault(name, "see the error above."));
        } else {
          verify(table, survey, vtgate, new Targets(clickHouse, sink), job);
        }
      }
    }
    console.say(summary());
    return failed == 0 ? ExitCode.FINE : ExitCode.FAILED;
  }

  /** Only the job knows what a renamed column is, so it first gets the time to read the DDL. */
  private static Survey survey(
      Vtgate vtgate, SourceSettings settings, ClickHouseLedger ledger, RunningJob job) {
    Supplier<Memory> memory =
        () -> ledger.lastReport().map(last -> Memory.of(last.progress())).orElse(Memory.NONE);
    Memory known = memory.get();
    Survey survey = Survey.of(vtgate, settings, known);
    boolean asKnown =
        survey.existing().containsAll(known.lineages().keySet())
            && survey.tables().values().stream()
                .allMatch(
                    table ->
                        Optional.ofNullable(known.lineages().get(table.name()))
                            .map(Lineage::columns)
                            .equals(Optional.of(table.lineage().columns())));
    return asKnown || job.awaitPresent("") != RunningJob.Wait.PASSED
        ? survey
        : Survey.of(vtgate, settings, memory.get());
  }

  private void verify(
      SourceTable table, Survey survey, Vtgate vtgate, Targets targets, RunningJob job) {
    if (table.mode() != Mode.REPLICA) {
      console.say(
          table.name()
              + (table.mode() == Mode.LOG
                  ? ": skipped, as it is a log and not a replica"
                  : ": skipped, as its target is your own table and not a replica"));
      return;
    }
    TargetDesign design = TargetDesign.of(table.layout(survey.keyspace()), targets.settings());
    Optional<String> obstacle = targets.obstacleToReading(design);
    if (obstacle.isPresent() && job.awaitPresent(table.name()) == RunningJob.Wait.PASSED) {
      obstacle = targets.obstacleToReading(design);
    }
    if (obstacle.isPresent()) {
      notCompared(table.name(), obstacle.get());
      return;
    }
    Comparison comparison = Comparison.of(design);
    print(
        table.name(),
        new TableVerifier(
                new SourceSide(vtgate, table, table.shardsOf(survey.shards()), comparison),
                new TargetSide(targets.clickHouse(), design, comparison),
                job)
            .verify());
  }

  private void notCompared(String table, String reason) {
    compared++;
    failed++;
    console.say(table + ": cannot be compared: " + reason);
  }

  private void print(String table, TableVerifier.Result result) {
    compared++;
    unsettled += result.unsettled().size();
    failed += result.differences().isEmpty() && result.gaveUp().isEmpty() ? 0 : 1;
    console.say(
        "%s: %s in %s%s%s"
            .formatted(
                table,
                result.differences().isEmpty()
                    ? "no difference"
                    : count(result.differences().size(), "differing key"),
                count(result.rows(), "row"),
                result.unsettled().isEmpty() ? "" : ", " + result.unsettled().size() + " unsettled",
                result.gaveUp().map("; "::concat).orElse("")));
    printSome(result.differences(), "");
    printSome(result.unsettled(), ": unsettled");
  }

  private void printSome(List<String> keys, String suffix) {
    keys.stream().limit(KEYS_SHOWN).forEach(key -> console.say("  " + key + suffix));
    if (keys.size() > KEYS_SHOWN) {
      console.say("  and " + (keys.size() - KEYS_SHOWN) + " more");
    }
  }

  private String summary() {
    String tables = count(compared, "table");
    return (failed == 0 ? "no difference in " + tables : failed + " of " + tables + " not equal")
        + (unsettled == 0 ? "" : ", " + count(unsettled, "key") + " unsettled");
  }
}
