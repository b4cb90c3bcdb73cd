package io.millrace.benchmark;

import io.millrace.benchmark.measure.Feed;
import io.millrace.benchmark.measure.Sample;
import io.millrace.benchmark.report.Plot;
import io.millrace.benchmark.report.Report;
import io.millrace.benchmark.report.Results;
import io.millrace.job.console.Logging;
import io.millrace.model.Json;
import io.millrace.testbed.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code benchmarks/run}. */
@Command(
    name = "benchmarks/run",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description =
        "Measures Millrace, the Connect stack and the limits side by side. 'benchmarks/run jmh' runs the microbenchmarks.")
public final class Benchmark implements Callable<Integer> {
  @Parameters(
      paramLabel = "WORKLOAD",
      description = "Of ${COMPLETION-CANDIDATES}. All, if none is named.",
      completionCandidates = Names.class)
  private List<String> names = new ArrayList<>();

  @Option(names = "--repetitions", description = "How often each contender runs.")
  private int repetitions = 3;

  @Option(names = "--scale", description = "Multiplies the rows of each workload.")
  private double scale = 1;

  @Option(
      names = "--contenders",
      split = ",",
      description = "Only these, of ${COMPLETION-CANDIDATES}.",
      showDefaultValue = CommandLine.Help.Visibility.NEVER)
  private List<Entrant> entrants = List.of(Entrant.values());

  @Option(names = "--feeds", split = ",", description = "Only these.")
  private List<Feed> feeds = List.of(Feed.values());

  @Option(names = "--out", description = "The folder for results.jsonl, report.md and plot.svg.")
  private Path out = Programs.checkout().resolve("benchmarks/target/results");

  @Option(names = "--report", description = "Run nothing, and report the results in that folder.")
  private boolean reportOnly;

  @Option(
      names = "--no-warm-up",
      description = "Start at once, for a trial of the benchmark itself.")
  private boolean cold;

  private final List<String> failures = new ArrayList<>();

  public static void main(String[] arguments) {
    Logging.startSilent();
    System.exit(
        new CommandLine(new Benchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    if (!new Names().all().containsAll(names) || repetitions < 1 || scale < 0.01) {
      System.err.println(
          "The workloads are "
              + new Names().all()
              + ". --repetitions must be at least 1, and --scale 0.01.");
      return 2;
    }
    Path file = Files.createDirectories(out).resolve("results.jsonl");
    if (!reportOnly) {
      Files.writeString(file, "");
      measure(file);
    }
    Results results = Results.read(file);
    String report = Report.of(results);
    Files.writeString(out.resolve("report.md"), report);
    Files.writeString(out.resolve("plot.svg"), Plot.of(results));
    System.out.println(report);
    failures.forEach(System.err::println);
    return failures.isEmpty() ? 0 : 1;
  }

  private void measure(Path file) throws Exception {
    try (Arena arena = new Arena()) {
      if (!cold) {
        run(arena, Workload.WARM_UP, Benchmark::show);
      }
      for (Workload workload : Workload.ALL) {
        if (names.isEmpty() || names.contains(workload.name())) {
          run(arena, workload, sample -> append(sample, file));
        }
      }
    }
  }

  /** A workload that fails, as with a wrong value, does not cost the others their results. */
  private void run(Arena arena, Workload workload, Consumer<Sample> results) {

    List<Workload.Turn> turns =
        workload.turns().stream()
            .filter(turn -> entrants.contains(turn.entrant()) && feeds.contains(turn.feed()))
            .toList();
    if (turns.isEmpty()) {
      return;
    }
    try {
      arena.run(
          workload.name(),
          workload.rowset().scaled(scale),
          turns,
          workload.repeated() ? repetitions : 1,
          results);
    } catch (Exception e) {
      failures.add(workload.name() + " failed: " + e);
      System.err.println(failures.get(failures.size() - 1));
    }
  }

  private static void append(Sample sample, Path file) {
    show(sample);
    try {
      Files.writeString(file, Json.write(sample) + "\n", StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void show(Sample sample) {
    System.err.printf("%tT %s%n", System.currentTimeMillis(), Report.line(sample));
  }

  static final class Names implements Iterable<String> {
    List<String> all() {
      return Workload.ALL.stream().map(Workload::name).toList();
    }

    @Override
    public Iterator<String> iterator() {
      return all().iterator();
    }
  }
}
