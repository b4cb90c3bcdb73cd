package io.millrace.job.resync;

import io.millrace.job.ExitCode;
import io.millrace.job.config.Pipeline;
import io.millrace.job.console.Console;
import io.millrace.model.Finding;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.ledger.ClickHouseLedger;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Leaves a request in the ledger, so it is the same whether the job runs, and wherever. */
@Command(
    name = "pause",
    description = "Has tables rest while the others flow. 'resume' copies them again.")
public final class PauseCommand implements Callable<Integer> {
  private final Console console;
  private final Map<String, String> environment;

  @Parameters(index = "0", paramLabel = "PIPELINE", description = "The pipeline file.")
  private Path file;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "TABLE",
      description = "The source tables.")
  private List<String> typed = new ArrayList<>();

  public PauseCommand(Console console, Map<String, String> environment) {
    this.console = console;
    this.environment = environment;
  }

  @Override
  public Integer call() {
    SinkSettings sink = Pipeline.read(file, environment).sink().settings();
    try (ClickHouse clickHouse = new ClickHouse(sink);
        ClickHouseLedger ledger = new ClickHouseLedger(sink)) {
      clickHouse.greet();
      for (String table : ResyncCommand.chosen(typed, ledger.tables(), sink.pipeline())) {
        ledger.pause(
            table,
            Finding.warning(
                "table-paused",
                table,
                "That was asked for at " + Instant.now().truncatedTo(ChronoUnit.SECONDS) + ".",
                ""));
        console.say(
            table
                + " will rest: within seconds if the job runs. Its changes are skipped until 'millrace resume' copies it again");
      }
    }
    return ExitCode.FINE;
  }
}
