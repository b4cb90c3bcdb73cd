package io.millrace.job.init;

import static java.nio.file.StandardOpenOption.CREATE_NEW;

import io.millrace.job.ExitCode;
import io.millrace.job.config.InvalidPipeline;
import io.millrace.job.console.Console;
import io.millrace.model.Finding;
import io.millrace.model.PipelineStop;
import io.millrace.sink.ClickHouseSink;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.target.Targets;
import io.millrace.source.SourceSettings;
import io.millrace.source.TabletType;
import io.millrace.source.VitessSource;
import io.millrace.source.catalog.Memory;
import io.millrace.source.catalog.Shards;
import io.millrace.source.catalog.Survey;
import io.millrace.source.vtgate.Vtgate;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Writes a pipeline file for a live keyspace. It does not connect to ClickHouse. */
@Command(name = "init", description = "Writes a commented pipeline file from a live keyspace.")
public final class InitCommand implements Callable<Integer> {
  private final Console console;
  private final Map<String, String> environment;

  @Parameters(
      arity = "0..1",
      paramLabel = "PIPELINE",
      description = "The file to create. Default: standard output.")
  private @Nullable Path file;

  @Option(
      names = "--endpoint",
      required = true,
      paramLabel = "HOST:PORT",
      description = "vtgate's gRPC port.")
  private String endpoint = "";

  @Option(names = "--keyspace", required = true, paramLabel = "NAME", description = "The keyspace.")
  private String keyspace = "";

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "ClickHouse's HTTP interface. Default: ${DEFAULT-VALUE}.")
  private String url = "http://127.0.0.1:8123";

  @Option(
      names = "--database",
      paramLabel = "NAME",
      description = "The ClickHouse database. Default: the keyspace's name.")
  private @Nullable String database;

  @Mixin private AccessOptions access = new AccessOptions();

  public InitCommand(Console console, Map<String, String> environment) {
    this.environment = environment;
    this.console = console;
  }

  @Override
  public Integer call() {
    SourceSettings source;
    SinkSettings sink;
    try {
      source =
          VitessSource.builder(endpoint, keyspace)
              .access(access.access(endpoint, environment))
              .build()
              .settings();
      String into = Objects.requireNonNullElse(database, keyspace);
      sink = ClickHouseSink.builder(keyspace, url, into).build().settings();
    } catch (IllegalArgumentException e) {
      throw new InvalidPipeline("init: " + e.getMessage() + ".");
    }
    try (Vtgate vtgate = new Vtgate(source)) {
      Survey survey = Survey.of(vtgate, source, Memory.NONE);
      List<Finding> findings = new ArrayList<>(survey.findings());
      findings.addAll(Targets.reviewDesigns(survey.layouts(), sink));
      write(
          new PipelineTemplate(endpoint, access.yaml(), tabletType(vtgate), sink, survey, findings)
              .render());
      console.report(findings, true);
      return findings.stream().anyMatch(Finding::isError) ? ExitCode.FAILED : ExitCode.FINE;
    }
  }

  private static TabletType tabletType(Vtgate vtgate) {
    try {
      Shards.requireTablets(vtgate, TabletType.REPLICA);
      return TabletType.REPLICA;
    } catch (PipelineStop none) {
      return TabletType.PRIMARY;
    }
  }

  private void write(String text) {
    if (file == null) {
      console.say(text.stripTrailing());
      return;
    }
    try {
      Files.writeString(file, text, CREATE_NEW);
      console.say("wrote " + file);
    } catch (FileAlreadyExistsException e) {
      throw new InvalidPipeline(file + " exists, and is not overwritten. Name another file.");
    } catch (IOException e) {
      throw new InvalidPipeline(file + " cannot be written (" + e + ").");
    }
  }
}
