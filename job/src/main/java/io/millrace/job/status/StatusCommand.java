package io.millrace.job.status;

import io.millrace.job.ExitCode;
import io.millrace.job.config.Pipeline;
import io.millrace.job.console.Console;
import io.millrace.job.console.JsonOutput;
import io.millrace.model.PipelineStop;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.ledger.ClickHouseLedger;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reads the ledger, so it is the same whether the job runs, and wherever. */
@Command(
    name = "status",
    description =
        "Shows each table's phase, the lag, the findings, and the position in Debezium's form.")
public final class StatusCommand implements Callable<Integer> {
  private enum Format {
    TEXT,
    JSON,
    OFFSETS
  }

  private final Console console;
  private final Map<String, String> environment;

  @Parameters(paramLabel = "PIPELINE", description = "The pipeline file.")
  private Path file;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "text, json, or offsets for the body of Connect's PATCH /connectors/NAME/offsets. Default: text.")
  private Format format = Format.TEXT;

  public StatusCommand(Console console, Map<String, String> environment) {
    this.console = console;
    this.environment = environment;
  }

  @Override
  public Integer call() {
    Pipeline pipeline = Pipeline.read(file, environment);
    try (ClickHouse clickHouse = new ClickHouse(pipeline.sink().settings());
        ClickHouseLedger ledger = new ClickHouseLedger(pipeline.sink().settings())) {
      clickHouse.greet();
      Optional<JobStatus> status =
          ledger.lastReport().map(report -> JobStatus.of(pipeline, report, ledger));
      if (format == Format.OFFSETS) {
        console.say(
            JsonOutput.print(
                status
                    .flatMap(JobStatus::offsets)
                    .orElseThrow(
                        () ->
                            new PipelineStop(
                                "no-position",
                                "",
                                "The job has no position that Connect could go on from: it has not run, a copy is under way, or a table is paused.",
                                "resume any such table, and run it until it has caught up."))));
      } else if (status.isEmpty()) {
        console.say(
            format == Format.JSON
                ? JsonOutput.print(
                    JsonOutput.object(
                        "pipeline", pipeline.name(), "state", "new", "findings", List.of()))
                : pipeline.name() + " has not run yet");
      } else {
        console.say(
            format == Format.JSON ? JsonOutput.print(status.get().json()) : status.get().text());
      }
      return status.filter(JobStatus::hasErrors).isPresent() ? ExitCode.FAILED : ExitCode.FINE;
    }
  }
}
