package io.millrace.benchmark.contender;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.millrace.job.console.Console;
import io.millrace.job.console.Logging;
import io.millrace.job.run.RunCommand;
import io.millrace.testbed.Programs;
import io.millrace.testbed.Sandbox;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import picocli.CommandLine;

/**
 * One JVM for many runs of Millrace, as Connect's worker is one JVM for many connectors. A run of
 * seconds in a new JVM would measure the JIT compiler.
 */
public final class WarmJvm implements AutoCloseable {
  private static final String READY = "ready";

  private final Process process;
  private final Writer orders;
  private final BufferedReader answers;
  private final Path log;

  public WarmJvm(Sandbox sandbox) throws IOException {
    Path root = Programs.checkout();
    log = sandbox.dir().resolve("millrace.log");
    List<String> command = new ArrayList<>(List.of(Processes.java(), Millrace.HEAP));
    command.addAll(Processes.options("MILLRACE_OPTS"));
    command.addAll(
        List.of(
            "-cp",
            // With the test bed's classes, Flink's RPC system is not loaded and compiled anew for
            // each run.
            Stream.of(
                    "job/target/millrace.jar",
                    "benchmarks/target/classes",
                    "testbed/target/classes")
                .map(part -> root.resolve(part).toString())
                .collect(joining(File.pathSeparator)),
            Host.class.getName()));
    process = new ProcessBuilder(command).redirectError(log.toFile()).start();
    orders = process.outputWriter(UTF_8);
    answers = process.inputReader(UTF_8);
    // A profiler may print first.
    if (answers.lines().noneMatch(READY::equals)) {
      throw failure();
    }
  }

  Contender.Run run(Path pipeline) throws IOException {
    order(pipeline.toString());
    return new Contender.Run() {
      @Override
      public List<ProcessHandle> processes() {
        return List.of(process.toHandle());
      }

      @Override
      public void requireRunning() throws IOException {
        if (!process.isAlive() || answers.ready()) {
          throw failure();
        }
      }

      @Override
      public void close() throws IOException {
        order("");
        if (!"0".equals(answers.readLine())) {
          throw failure();
        }
      }
    };
  }

  private void order(String line) throws IOException {
    orders.write(line + "\n");
    orders.flush();
  }

  private IOException failure() throws IOException {
    String text = Files.readString(log);
    return new IOException(
        "Millrace has stopped:\n" + text.substring(Math.max(0, text.length() - 3000)));
  }

  @Override
  public void close() throws IOException {
    orders.close();
    process.onExit().join();
  }

  /** Runs the pipeline that a line names until the next line, and prints its exit code. */
  public static final class Host {
    private Host() {}

    public static void main(String[] arguments) throws IOException {
      Logging.startSilent();
      System.out.println(READY);
      PrintWriter log = new PrintWriter(System.err, true, UTF_8);
      BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = orders.readLine(); line != null; line = orders.readLine()) {
        String file = line;
        CompletableFuture<Runnable> stopper = new CompletableFuture<>();
        CommandLine run =
            new CommandLine(new RunCommand(new Console(log, log), Map.of(), stopper::complete));
        // This frees the network buffers of the run before.
        System.gc();
        new Thread(() -> System.out.println(run.execute(file))).start();
        orders.readLine();
        stopper.getNow(() -> {}).run();
      }
      System.exit(0);
    }
  }
}
