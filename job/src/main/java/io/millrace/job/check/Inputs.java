package io.millrace.job.check;

import static java.util.Objects.requireNonNull;

import io.millrace.check.Acknowledgement;
import io.millrace.check.schema.KnownTable;
import io.millrace.check.schema.Script;
import io.millrace.check.schema.SourceSchema;
import io.millrace.check.schema.TargetSchema;
import io.millrace.job.config.InvalidPipeline;
import io.millrace.job.config.Placeholders;
import io.millrace.model.TableLayout;
import io.millrace.model.sql.Dialect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that say what is checked or explained. What no file describes is read live. */
final class Inputs {
  @Parameters(
      arity = "0..1",
      paramLabel = "PIPELINE",
      description = "A pipeline file, in place of the connectors.")
  @Nullable Path pipeline;

  @Option(
      names = "--connector",
      paramLabel = "FILE",
      description = "A Debezium source connector: Vitess, MySQL or Postgres.")
  @Nullable Path connector;

  @Option(
      names = "--sink-connector",
      paramLabel = "FILE",
      description = "A sink connector. Repeat it for several.")
  List<Path> sinkConnectors = new ArrayList<>();

  @Option(
      names = "--migrations",
      paramLabel = "DIR",
      description = "The source's SQL files. Default: the pipeline's live keyspace.")
  List<Path> migrations = new ArrayList<>();

  @Option(
      names = "--sink",
      paramLabel = "DIR",
      description = "ClickHouse's SQL files. Default: the pipeline's live server.")
  List<Path> sink = new ArrayList<>();

  @Option(
      names = "--base",
      paramLabel = "GITREF",
      description = "Finds the columns that migrations have added since this commit.")
  @Nullable String base;

  @Option(
      names = "--debezium-version",
      paramLabel = "X.Y",
      description = "The connector's release. Default: 3.5, with old options honoured.")
  @Nullable String debeziumVersion;

  /** The caller closes it. */
  Subject load(Map<String, String> environment) throws InterruptedException {
    if ((pipeline == null) == (connector == null)
        || (pipeline != null && (!sinkConnectors.isEmpty() || debeziumVersion != null))) {
      throw new InvalidPipeline(
          "Name either a pipeline file, or --connector with its --sink-connector.");
    } else if (base != null && migrations.isEmpty()) {
      throw new InvalidPipeline("--base compares migrations, so it needs --migrations.");
    } else if (pipeline != null) {
      return new PipelineSubject(this, pipeline, environment).load();
    } else if (migrations.isEmpty() || sink.isEmpty()) {
      throw new InvalidPipeline(
          "--connector needs --migrations and --sink. To check live servers, make a pipeline file with 'millrace import', and check that.");
    }
    return new ConnectorSubject(this, requireNonNull(connector), Placeholders.lenient(environment))
        .load();
  }

  /**
   * @param markers gets the acknowledgements in the files' comments
   */
  SourceSchema readMigrations(Dialect dialect, String namespace, List<Acknowledgement> markers) {
    return new SourceSchema(dialect, namespace, withMarkers(Migrations.read(migrations), markers));
  }

  /** With the columns that were added since the base as the fresh ones. */
  List<KnownTable> sinceBase(List<KnownTable> tables, Dialect dialect, String namespace) {
    if (base == null) {
      return tables;
    }
    List<KnownTable> earlier =
        new SourceSchema(dialect, namespace, GitBase.read(migrations, base)).tables();
    return tables.stream()
        .map(
            table ->
                earlier.stream()
                    .filter(old -> old.qualifiedName().equals(table.qualifiedName()))
                    .findFirst()
                    .map(old -> table.since(old.allColumns()))
                    .orElse(table))
        .toList();
  }

  TargetSchema readSink(Placeholders placeholders, List<Acknowledgement> markers) {
    // A Kafka table's topics may have the connector's placeholders.
    Pattern quoted = Pattern.compile("'[^'\\n]*\\$\\{[^'\\n]*'");
    return TargetSchema.ofScripts(
        withMarkers(Migrations.read(sink), markers).stream()
            .map(
                script ->
                    new Script(
                        script.place(),
                        quoted
                            .matcher(script.text())
                            .replaceAll(
                                text ->
                                    Matcher.quoteReplacement(
                                        placeholders.fillForeign(text.group())))))
            .toList());
  }

  /** A keyspace has one namespace, whatever its migrations call their database. */
  static List<KnownTable> inKeyspace(List<KnownTable> tables, String keyspace) {
    List<KnownTable> own =
        tables.stream().filter(table -> table.layout().keyspace().equals(keyspace)).toList();
    return !own.isEmpty()
        ? own
        : tables.stream()
            .map(
                table ->
                    table.readAs(
                        new TableLayout(
                            keyspace, table.name(), table.layout().columns(), table.layout().key()),
                        true))
            .toList();
  }

  private static List<Script> withMarkers(List<Script> scripts, List<Acknowledgement> markers) {
    scripts.forEach(
        script -> markers.addAll(Acknowledgement.markersIn(script.place(), script.text())));
    return scripts;
  }
}
