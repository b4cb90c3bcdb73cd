package io.millrace.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.job.check.CheckCommand;
import io.millrace.job.check.ExplainCommand;
import io.millrace.job.config.InvalidPipeline;
import io.millrace.job.console.Console;
import io.millrace.job.console.Logging;
import io.millrace.job.imports.ImportCommand;
import io.millrace.job.init.InitCommand;
import io.millrace.job.resync.PauseCommand;
import io.millrace.job.resync.ResyncCommand;
import io.millrace.job.run.ClusterJob;
import io.millrace.job.run.RunCommand;
import io.millrace.job.run.Signals;
import io.millrace.job.status.StatusCommand;
import io.millrace.job.verify.VerifyCommand;
import io.millrace.model.PipelineStop;
import io.millrace.transform.InvalidOption;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command line. */
@Command(
    name = "millrace",
    description = "Keeps ClickHouse equal to a Vitess keyspace.",
    footer = "%nIn a checkout, './millrace demo [--keep | --stop]' shows it at work.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT)
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    Console console =
        new Console(
            new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8));
    if (!ClusterJob.isStartedByFlink()) {
      Logging.startSilent();
      System.exit(execute(console, System.getenv(), Signals.OF_PROCESS, arguments));
    }
    // The process and its logging are Flink's, and only an exception tells it of a failure.
    StringWriter errors = new StringWriter();
    if (execute(
            new Console(console.out(), new PrintWriter(errors)),
            System.getenv(),
            stopper -> {},
            arguments)
        != ExitCode.FINE) {
      throw new IllegalStateException(errors.toString().strip());
    }
    console.err().print(errors);
    console.err().flush();
  }

  static int execute(
      Console console, Map<String, String> environment, Signals signals, String... arguments) {
    return new CommandLine(new Main())
        .addSubcommand(new InitCommand(console, environment))
        .addSubcommand(new RunCommand(console, environment, signals))
        .addSubcommand(new VerifyCommand(console, environment))
        .addSubcommand(new ResyncCommand(console, environment))
        .addSubcommand(new PauseCommand(console, environment))
        .addSubcommand(new StatusCommand(console, environment))
        .addSubcommand(new CheckCommand(console, environment))
        .addSubcommand(new ExplainCommand(console, environment))
        .addSubcommand(new ImportCommand(console))
        .addSubcommand(new CompletionCommand(console))
        .setOut(console.out())
        .setErr(console.err())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((mistake, all) -> badUsage(mistake, console))
        .setExecutionExceptionHandler((failure, command, parsed) -> failed(failure, console))
        .execute(arguments);
  }

  private static int badUsage(CommandLine.ParameterException mistake, Console console) {
    console.complain(String.valueOf(mistake.getMessage()));
    UnmatchedArgumentException.printSuggestions(mistake, console.err());
    mistake.getCommandLine().usage(console.err());
    return ExitCode.INVALID;
  }

  private static int failed(Exception failure, Console console) {

    if (failure instanceof InvalidPipeline || failure instanceof InvalidOption) {
      console.complain(String.valueOf(failure.getMessage()));
      return ExitCode.INVALID;
    }
    console.report(PipelineStop.of(failure).findings(), true);
    return ExitCode.FAILED;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"millrace " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
