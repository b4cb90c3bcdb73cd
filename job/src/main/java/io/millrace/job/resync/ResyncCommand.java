package io.millrace.job.resync;

import io.millrace.job.ExitCode;
import io.millrace.job.config.InvalidPipeline;
import io.millrace.job.config.Pipeline;
import io.millrace.job.console.Console;
import io.millrace.model.Mode;
import io.millrace.model.Names;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.ledger.ClickHouseLedger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Leaves a request in the ledger, so it is the same whether the job runs, and wherever. */
@Command(
    name = "resync",
    aliases = "resume",
    description = "Has tables copied again, while the others flow. It ends their pause.")
public final class ResyncCommand implements Callable<Integer> {
  private final Console console;
  private final Map<String, String> environment;

  @Parameters(index = "0", paramLabel = "PIPELINE", description = "The pipeline file.")
  private Path file;

  @Parameters(
      index = "1..*",
      arity = "0..*",
      paramLabel = "TABLE",
      description = "The source tables.")
  private List<String> typed = new ArrayList<>();

  @Option(names = "--all", description = "Every table of the pipeline.")
  private boolean all;

  public ResyncCommand(Console console, Map<String, String> environment) {
    this.console = console;
    this.environment = environment;
  }

  @Override
  public Integer call() {
    if (all != typed.isEmpty()) {
      throw new InvalidPipeline("resync takes either the names of tables, or --all.");
    }
    SinkSettings sink = Pipeline.read(file, environment).sink().settings();
    try (ClickHouse clickHouse = new ClickHouse(sink);
        ClickHouseLedger ledger = new ClickHouseLedger(sink)) {
      clickHouse.greet();
      Set<String> tables = chosen(typed, ledger.tables(), sink.pipeline());
      ledger.requestRecopy(tables);
      for (String table : tables) {
        console.say(
            table
                + " will be copied again: within seconds if the job runs, or else at its next start");
        if (sink.forTable(table).mode() == Mode.LOG) {
          console.complain(
              "warning [log-gap] The log of "
                  + table
                  + " gets a second copy, and loses the changes that are still unread.");
        } else if (sink.forTable(table).mode() == Mode.CONNECT) {
          console.complain(
              "warning [connect-gap] A copy of "
                  + table
                  + " is appended to its target. Changes that are still unread are skipped, and missed deletes stay missed.");
        }
      }
    }
    return ExitCode.FINE;
  }

  /** With none typed, all. */
  static Set<String> chosen(List<String> typed, Set<String> known, String pipeline) {
    if (known.isEmpty()) {
      throw new InvalidPipeline(
          "Pipeline " + pipeline + " has not run yet. Its first run copies every table.");
    }
    Set<String> tables = new TreeSet<>(typed.isEmpty() ? known : Set.of());
    for (String name : typed) {
      tables.add(
          Names.match(name, known)
              .orElseThrow(
                  () ->
                      new InvalidPipeline(
                          "Pipeline %s has no table '%s'.%s"
                              .formatted(pipeline, name, Names.suggestion(name, known)))));
    }
    return tables;
  }
}
