package io.millrace.job.check;

import static java.util.stream.Collectors.toSet;

import io.millrace.check.Acknowledgement;
import io.millrace.check.Rule;
import io.millrace.job.ExitCode;
import io.millrace.job.config.ConnectReader;
import io.millrace.job.config.InvalidPipeline;
import io.millrace.job.console.Console;
import io.millrace.job.console.JsonOutput;
import io.millrace.model.Finding;
import io.millrace.model.Names;
import io.millrace.model.PipelineStop;
import io.millrace.model.TransientFailure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Applies the rules to files, to live servers, or to both. It writes nothing. */
@Command(
    name = "check",
    description =
        "Finds what would fill with defaults or never arrive, from files or live servers.")
public final class CheckCommand implements Callable<Integer> {
  private enum Format {
    TEXT,
    JSON,
    SARIF
  }

  private enum Threshold {
    ERROR,
    WARNING,
    INFO,
    NEVER
  }

  private final Console console;
  private final Map<String, String> environment;

  @Mixin private Inputs inputs = new Inputs();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text, json or sarif. Default: text.")
  private Format format = Format.TEXT;

  @Option(
      names = "--fail-on",
      paramLabel = "SEVERITY",
      description = "error, warning, info or never. Default: error.")
  private Threshold threshold = Threshold.ERROR;

  @Option(
      names = "--disable",
      paramLabel = "RULE",
      split = ",",
      description = "Hides the findings of these rules.")
  private List<String> disabled = new ArrayList<>();

  @Option(
      names = "--acknowledge",
      paramLabel = "FILE",
      description = "A YAML list of findings that are meant, each with its reason.")
  private @Nullable Path acknowledgements;

  public CheckCommand(Console console, Map<String, String> environment) {
    this.console = console;
    this.environment = environment;
  }

  @Override
  public Integer call() throws InterruptedException {
    Report report = check(disabledRules());
    console.say(
        switch (format) {
          case TEXT -> report.text();
          case JSON -> JsonOutput.print(report.json());
          case SARIF -> JsonOutput.print(report.sarif());
        });
    boolean fails =
        threshold != Threshold.NEVER
            && report.shown().stream()
                .anyMatch(
                    finding ->
                        finding.severity().compareTo(Finding.Severity.valueOf(threshold.name()))
                            <= 0);
    return fails ? ExitCode.FAILED : ExitCode.FINE;
  }

  private Report check(Set<String> disabledRules) throws InterruptedException {
    List<Acknowledgement> all =
        new ArrayList<>(
            acknowledgements == null
                ? List.of()
                : ConnectReader.readAcknowledgements(acknowledgements));
    try (Subject subject = inputs.load(environment)) {
      all.addAll(subject.acknowledgements());
      List<Finding> findings =
          new ArrayList<>(
              subject.allFindings(
                  finding ->
                      disabledRules.contains(finding.rule())
                          || Acknowledgement.anyCovers(all, finding)));
      if (subject.tables() == 0
          && findings.stream().noneMatch(finding -> finding.severity() != Finding.Severity.INFO)) {
        findings.add(
            Rule.CAPTURED_TABLE_MISSING.finding(
                "",
                "No table is captured, so nothing was checked.",
                "check the table lists, and the source's tables or migrations."));
      }
      return Report.of(findings, all, disabledRules, subject.tables());
    } catch (PipelineStop | TransientFailure unreachable) {
      return Report.of(PipelineStop.of(unreachable).findings(), List.of(), Set.of(), 0);
    }
  }

  private Set<String> disabledRules() {
    List<String> known = Stream.concat(Rule.ids().stream(), Preflight.RULES.stream()).toList();
    return disabled.stream()
        .map(String::strip)
        .map(
            typed ->
                Names.match(typed, known)
                    .orElseThrow(
                        () ->
                            new InvalidPipeline(
                                "--disable: there is no rule '"
                                    + typed
                                    + "'."
                                    + Names.suggestion(typed, known))))
        .collect(toSet());
  }
}
