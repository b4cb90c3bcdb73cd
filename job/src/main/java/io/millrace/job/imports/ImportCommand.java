package io.millrace.job.imports;

import io.millrace.job.ExitCode;
import io.millrace.job.config.ConnectorFile;
import io.millrace.job.console.Console;
import io.millrace.transform.Options;
import io.millrace.transform.debezium.Flavor;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Turns two connectors into a pipeline file. It reaches no server, and prints no secret. */
@Command(
    name = "import",
    description = "Prints the pipeline file that replaces a Debezium source and a ClickHouse sink.")
public final class ImportCommand implements Callable<Integer> {
  private final Console console;

  @Option(
      names = "--connector",
      required = true,
      paramLabel = "FILE",
      description = "Debezium's Vitess or PlanetScale connector.")
  private Path connector = Path.of("");

  @Option(
      names = "--sink-connector",
      paramLabel = "FILE",
      description = "ClickHouse's sink connector.")
  private @Nullable Path sinkConnector;

  @Option(
      names = "--offsets",
      paramLabel = "FILE",
      description = "The stopped source connector's offsets, to go on from there with no copy.")
  private @Nullable Path offsets;

  @Option(
      names = "--debezium-version",
      paramLabel = "X.Y",
      description = "The connector's release. Default: 3.5, with old options honoured.")
  private @Nullable String version;

  public ImportCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    Options source = ConnectorFile.readSource(connector);
    Options sink =
        sinkConnector == null
            ? Options.none(source.place())
            : ConnectorFile.readSink(sinkConnector);
    if (Flavor.of(source.get("connector.class").value()).filter(Flavor.VITESS::equals).isEmpty()) {
      throw source
          .get("connector.class")
          .invalid(
              "is no Vitess or PlanetScale connector, and Millrace reads only those. 'millrace check' takes MySQL's and Postgres's too.");
    } else if (!sink.text("connector.class", "clickhouse")
            .toLowerCase(Locale.ROOT)
            .contains("clickhousesink")
        && sink.find("connector.class").isPresent()) {
      throw sink.get("connector.class")
          .invalid(
              "is not ClickHouse's sink connector, whose behaviour is the one that Millrace reproduces.");
    }
    Translation translation =
        new Translation(source, sink, ConnectorFile.versionOf(version), offsets);
    console.say(translation.pipelineFile().stripTrailing());
    translation.notes().forEach(console::complain);
    return ExitCode.FINE;
  }
}
