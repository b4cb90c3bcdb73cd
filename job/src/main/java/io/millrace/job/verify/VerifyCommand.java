package io.millrace.job.verify;

import static io.millrace.job.console.Console.count;

import io.millrace.job.ExitCode;
import io.millrace.job.config.Pipeline;
import io.millrace.job.console.Console;
import io.millrace.model.Finding;
import io.millrace.model.Mode;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.ledger.ClickHouseLedger;
import io.millrace.sink.target.TargetDesign;
import io.millrace.sink.target.Targets;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.catalog.Survey;
import io.millrace.source.vtgate.Vtgate;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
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
      List<String> notAdopted =
          ledger.lastReport().stream()
              .flatMap(report -> report.progress().findings().stream())
              .filter(finding -> finding.rule().equals(Survey.NOT_ADOPTED))
              .map(Finding::table)
              .toList();
      Survey survey = Survey.of(vtgate, pipeline.source().settings(), notAdopted::contains);
      List<Finding> findings = new ArrayList<>(survey.findings());
      findings.addAll(Targets.reviewDesigns(survey.layouts(), sink));
      if (findings.stream().anyMatch(Finding::isError)) {
        console.report(findings, pipeline.listsTables());
        return ExitCode.FAILED;
      }
      findings.forEach(finding -> console.complain(finding.toString()));
      survey.unsettled().forEach((table, how) -> notCompared(table, "the shards differ: " + how));
      RunningJob job = new RunningJob(ledger, vtgate, pipeline.checkpointInterval());
      for (SourceTable table : survey.tables().values()) {
        verify(table, survey, vtgate, new Targets(clickHouse, sink), job);
      }
    }
    console.say(summary());
    return failed == 0 ? ExitCode.FINE : ExitCode.FAILED;
  }

  private void verify(
      SourceTable table, Survey survey, Vtgate vtgate, Targets targets, RunningJob job) {
    if (table.mode() != Mode.REPLICA) {
      console.say(table.name() + ": skipped, as it is a log and not a replica");
      return;
    }
    TargetDesign design = TargetDesign.of(table.layout(survey.keyspace()), targets.settings());
    Optional<String> obstacle = targets.obstacleToReading(design);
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
    failed += result.differences().isEmpty() && result.complete() ? 0 : 1;
    console.say(
        "%s: %s in %s%s%s"
            .formatted(
                table,
                result.differences().isEmpty()
                    ? "no difference"
                    : count(result.differences().size(), "differing key"),
                count(result.rows(), "row"),
                result.unsettled().isEmpty() ? "" : ", " + result.unsettled().size() + " unsettled",
                result.complete() ? "" : "; stopped there, and the rest was not compared"));
    printSome(result.differences(), "");
    printSome(result.unsettled(), ": unsettled; it is still changing, or the job is behind");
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
