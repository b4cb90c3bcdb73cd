package io.millrace.job.check;

import static java.util.Objects.requireNonNull;

import io.millrace.check.Acknowledgement;
import io.millrace.check.Flow;
import io.millrace.check.Review;
import io.millrace.job.ExitCode;
import io.millrace.job.config.InvalidPipeline;
import io.millrace.job.console.Console;
import io.millrace.model.Finding;
import io.millrace.model.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Shows how each table's rows come to their target. It writes nothing. */
@Command(
    name = "explain",
    description =
        "Shows each table's shape after each transform, and where each column comes from.")
public final class ExplainCommand implements Callable<Integer> {
  private final Console console;
  private final Map<String, String> environment;

  @Mixin private Inputs inputs = new Inputs();

  @Option(
      names = "--table",
      paramLabel = "NAME",
      split = ",",
      description = "Only these source tables.")
  private List<String> only = new ArrayList<>();

  public ExplainCommand(Console console, Map<String, String> environment) {
    this.console = console;
    this.environment = environment;
  }

  @Override
  public Integer call() throws InterruptedException {
    try (Subject subject = inputs.load(environment)) {
      Map<String, List<String>> tables = new TreeMap<>();
      subject
          .designs()
          .forEach(design -> tables.put(design.layout().table(), Explanation.of(design)));
      Review review = subject.review();
      for (Flow flow : review == null ? List.<Flow>of() : review.flows()) {
        List<String> lines = tables.computeIfAbsent(flow.table().name(), name -> new ArrayList<>());
        if (flow.isRead()) {
          lines.addAll(
              Explanation.of(
                  flow,
                  requireNonNull(review).arrivals().stream()
                      .filter(arrival -> arrival.flow().equals(flow))
                      .toList()));
        }
      }
      List<String> names =
          only.isEmpty()
              ? List.copyOf(tables.keySet())
              : only.stream()
                  .map(
                      typed ->
                          Names.match(typed.strip(), tables.keySet())
                              .orElseThrow(
                                  () ->
                                      new InvalidPipeline(
                                          "--table: no table '"
                                              + typed
                                              + "' is selected."
                                              + Names.suggestion(typed, tables.keySet()))))
                  .toList();
      for (String name : names) {
        List<String> lines = requireNonNull(tables.get(name));
        console.say(
            name
                + "\n"
                + (lines.isEmpty() ? "  no sink reads its topic" : String.join("\n", lines))
                + "\n");
      }
      Predicate<Finding> hidden =
          finding -> Acknowledgement.anyCovers(subject.acknowledgements(), finding);
      long errors =
          subject.allFindings(hidden).stream()
              .filter(hidden.negate())
              .filter(Finding::isError)
              .count();
      if (errors > 0) {
        console.complain("'millrace check' finds " + Console.count(errors, "error") + " here.");
      }
    }
    return ExitCode.FINE;
  }
}
