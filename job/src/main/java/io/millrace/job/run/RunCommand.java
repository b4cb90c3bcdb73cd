package io.millrace.job.run;

import io.millrace.check.ConnectSettings;
import io.millrace.job.ExitCode;
import io.millrace.job.config.InvalidPipeline;
import io.millrace.job.config.Pipeline;
import io.millrace.job.console.Console;
import io.millrace.job.console.Logging;
import io.millrace.model.Finding;
import io.millrace.model.GtidSet;
import io.millrace.model.PipelineStop;
import io.millrace.model.TransientFailure;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.ledger.ClickHouseLedger;
import io.millrace.source.SourceSettings;
import io.millrace.source.catalog.Shards;
import io.millrace.source.vtgate.Vtgate;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs a pipeline in this process, or on the cluster whose client has started it. */
@Command(
    name = "run",
    description = "Copies the tables and streams their changes. Ctrl-C saves the state and exits.")
public final class RunCommand implements Callable<Integer> {
  private static final long SAVEPOINT_SECONDS = 60;

  private final Console console;
  private final Map<String, String> environment;
  private final Signals signals;
  private final CompletableFuture<Void> stopRequest = new CompletableFuture<>();

  @Parameters(paramLabel = "PIPELINE", description = "The pipeline file.")
  private Path file;

  @Option(
      names = "--state-dir",
      paramLabel = "DIR",
      description =
          "Where to keep and resume checkpoints. Default: .millrace/NAME beside the file.")
  private @Nullable Path stateDir;

  @Option(
      names = "--until-caught-up",
      description = "Exit once all that was committed before the start is in ClickHouse.")
  private boolean untilCaughtUp;

  @Option(names = "--web-ui", paramLabel = "PORT", description = "Serve Flink's UI on 127.0.0.1.")
  private @Nullable Integer webUi;

  @Option(
      names = "--from-savepoint",
      paramLabel = "DIR",
      description =
          "Resume from this savepoint, such as a cluster's, if the state directory is empty.")
  private @Nullable Path savepoint;

  public RunCommand(Console console, Map<String, String> environment, Signals signals) {
    this.console = console;
    this.environment = environment;
    this.signals = signals;
  }

  @Override
  public Integer call() throws Exception {
    if (webUi != null && (webUi < 1 || webUi > 65_535)) {
      throw new InvalidPipeline("--web-ui takes a port from 1 to 65535.");
    }
    Pipeline pipeline = Pipeline.read(file, environment);
    Optional.ofNullable(pipeline.connect()).ifPresent(ConnectSettings::requireRunnable);
    if (ClusterJob.isStartedByFlink()) {
      if (stateDir != null || savepoint != null || webUi != null || untilCaughtUp) {
        throw new InvalidPipeline(
            "On a cluster, run takes only the pipeline file. Use Flink's own -s, -p and 'flink stop'.");
      }
      ClusterJob.submit(pipeline);
      return ExitCode.FINE;
    }
    Map<String, GtidSet> goal = greetServers(pipeline);
    try (StateDirectory state = StateDirectory.open(stateDirOf(pipeline));
        ClickHouseLedger ledger = new ClickHouseLedger(pipeline.sink().settings())) {
      Logging.toFileAndConsole(state.log(), console);
      signals.onStopRequest(this::requestStop);
      Optional<PipelineStop> stop = run(pipeline, state, ledger, goal);
      markStopped(
          ledger,
          pipeline.source().run(),
          stop.map(PipelineStop::findings).orElse(List.of()).stream()
              .filter(Finding::isError)
              .toList());
      state.keepNewest();
      stop.ifPresent(reason -> console.report(reason.findings(), pipeline.listsTables()));
      return stop.isPresent() ? ExitCode.FAILED : ExitCode.FINE;
    } finally {
      Logging.silence();
    }
  }

  /** A server that is away at the start is more likely a mistake, so this does not retry. */
  private static Map<String, GtidSet> greetServers(Pipeline pipeline) {
    SourceSettings source = pipeline.source().settings();
    try (Vtgate vtgate = new Vtgate(source);
        ClickHouse clickHouse = new ClickHouse(pipeline.sink().settings())) {
      Shards.requireTablets(vtgate, source.tabletType());
      clickHouse.greet();
      return Shards.positions(vtgate, Shards.of(vtgate));
    }
  }

  private Optional<PipelineStop> run(
      Pipeline pipeline, StateDirectory state, ClickHouseLedger ledger, Map<String, GtidSet> goal)
      throws Exception {
    Optional<Path> restore = restoreFrom(state);
    console.say(
        "%s %s: %s, state in %s"
            .formatted(
                restore.isPresent() ? "resuming" : "starting",
                pipeline.name(),
                Console.count(goal.size(), "shard"),
                state.path()));
    try (LocalJob job = new LocalJob(pipeline, state, restore, webUi);
        Watcher watcher =
            new Watcher(
                ledger,
                pipeline.source().run(),
                goal,
                () -> positionsNow(pipeline),
                job::checkpoint,
                console)) {
      if (webUi != null) {
        console.say("Flink's UI is at http://127.0.0.1:" + webUi);
      }
      CompletableFuture<Void> caughtUp = watcher.start().thenRun(() -> console.say("caught up"));
      try {
        CompletableFuture.anyOf(job.end(), stopRequest, untilCaughtUp ? caughtUp : stopRequest)
            .join();
      } catch (CompletionException e) {
        return Optional.of(PipelineStop.of(e.getCause() == null ? e : e.getCause()));
      }
      watcher.stop();
      return job.end().isDone() ? job.end().join().or(RunCommand::cancelled) : stop(job);
    }
  }

  /**
   * The job's own state is later than the savepoint that it began with, so the same command
   * resumes.
   */
  private Optional<Path> restoreFrom(StateDirectory state) throws IOException {
    Optional<Path> own = state.keepNewest();
    if (savepoint == null || own.isPresent()) {
      own.filter(path -> savepoint != null)
          .ifPresent(
              path ->
                  console.complain(
                      "--from-savepoint is not used, since "
                          + state.path()
                          + " has state of its own"));
      return own;
    }
    Path given =
        Path.of(savepoint.toString().replaceFirst("^file:", "").replaceFirst("/_metadata$", ""))
            .toAbsolutePath();
    if (!Files.isRegularFile(given.resolve("_metadata"))) {
      throw new InvalidPipeline(
          "--from-savepoint: " + given + " has no file _metadata. Name the savepoint's folder.");
    }
    return Optional.of(given);
  }

  private static Map<String, GtidSet> positionsNow(Pipeline pipeline) {
    try (Vtgate vtgate = new Vtgate(pipeline.source().settings())) {
      return Shards.positions(vtgate, Shards.of(vtgate));
    }
  }

  private Optional<PipelineStop> stop(LocalJob job) {
    Optional<String> saved =
        job.stopWithSavepoint()
            .orTimeout(SAVEPOINT_SECONDS, TimeUnit.SECONDS)
            .handle((path, failure) -> Optional.ofNullable(path))
            .join();
    Optional<PipelineStop> stop =
        job.end().copy().completeOnTimeout(Optional.empty(), 1, TimeUnit.SECONDS).join();
    if (stop.isEmpty()) {
      console.say(
          saved
              .map("stopped; the state is saved in "::concat)
              .orElse(
                  "stopped without a savepoint; the next run resumes from the last checkpoint"));
    }
    return stop;
  }

  private void requestStop() {
    if (!stopRequest.complete(null)) {
      Runtime.getRuntime().halt(ExitCode.FAILED);
    }
    console.say("stopping; press Ctrl-C again to leave at once");
  }

  private static void markStopped(ClickHouseLedger ledger, String run, List<Finding> errors) {
    try {
      // A run that was refused has written nothing, and must not create the ledger for this.
      if (ledger.lastReport().filter(last -> last.progress().run().equals(run)).isPresent()) {
        ledger.markStopped(run, errors);
      }
    } catch (TransientFailure | PipelineStop unreachable) {
      // Readers of the ledger then notice that the reports have ceased.
    }
  }

  private static Optional<PipelineStop> cancelled() {
    return Optional.of(new PipelineStop("cancelled", "", "The job was cancelled.", "run again."));
  }

  private Path stateDirOf(Pipeline pipeline) {
    String folder = URLEncoder.encode(pipeline.name(), StandardCharsets.UTF_8).replace(".", "%2E");
    return stateDir != null
        ? stateDir
        : file.toAbsolutePath().resolveSibling(".millrace").resolve(folder.replace('%', '_'));
  }
}
