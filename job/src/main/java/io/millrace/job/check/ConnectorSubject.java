package io.millrace.job.check;

import io.millrace.check.Acknowledgement;
import io.millrace.check.Deployment;
import io.millrace.check.Review;
import io.millrace.check.Routes;
import io.millrace.check.schema.KnownTable;
import io.millrace.check.schema.SourceSchema;
import io.millrace.check.schema.TargetSchema;
import io.millrace.job.config.ConnectorFile;
import io.millrace.job.config.Placeholders;
import io.millrace.model.Place;
import io.millrace.model.sql.Dialect;
import io.millrace.transform.Option;
import io.millrace.transform.Options;
import io.millrace.transform.debezium.Connector;
import io.millrace.transform.debezium.Flavor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Loads connectors and their SQL files. It reaches no server. */
record ConnectorSubject(Inputs inputs, Path file, Placeholders placeholders) {
  /** What a placeholder may stand for whole, because only its sameness matters. */
  private static final Pattern NAMES =
      Pattern.compile(
          "(?i)topic\\.prefix|database\\.server\\.name|override\\.data\\.change\\.topic\\.prefix|transforms\\..*\\.(static\\.value|replacement|field_value|value\\.literal)");

  Subject load() {
    List<Acknowledgement> markers = new ArrayList<>();
    Stream.concat(Stream.of(file), inputs.sinkConnectors.stream())
        .distinct()
        .forEach(
            path ->
                markers.addAll(
                    Acknowledgement.markersIn(
                        new Place(path.toString(), 1), ConnectorFile.textOf(path))));
    List<Options> typed =
        Stream.concat(
                Stream.of(ConnectorFile.readSource(file)),
                inputs.sinkConnectors.stream().map(ConnectorFile::readSink))
            .toList();
    Options source = filled(typed.get(0));
    List<Options> sinks = typed.stream().skip(1).map(this::filled).toList();
    Connector connector =
        new Connector(
            source, ConnectorFile.versionOf(inputs.debeziumVersion), source.text("name", "server"));
    TargetSchema targets = inputs.readSink(placeholders, markers);
    Deployment deployment = Deployment.ofConnectors(connector, sinks, targets);
    String namespace = namespaceOf(deployment);
    Dialect dialect = connector.flavor().dialect();
    SourceSchema schema = inputs.readMigrations(dialect, namespace, markers);
    List<KnownTable> tables = inputs.sinceBase(schema.tables(), dialect, namespace);
    tables =
        (connector.flavor() == Flavor.VITESS ? Inputs.inKeyspace(tables, namespace) : tables)
            .stream()
                .map(
                    table ->
                        table.readAs(
                            table.layout(),
                            connector.captures(table.layout().keyspace(), table.name())))
                .toList();
    return new Subject(
        new Review(deployment, tables, targets),
        List.of(),
        schema.findings(),
        UnsetNames.in(typed, placeholders),
        markers,
        tables.stream().filter(KnownTable::selected).count(),
        () -> {});
  }

  private Options filled(Options options) {
    List<Option> filled = new ArrayList<>();
    for (Option option : options.all()) {
      boolean decides =
          Stream.of(Connector.KEYS, Routes.KEYS).flatMap(List::stream).anyMatch(option::is)
              || option.key().matches("(?i)(transforms|predicates).*");
      if (placeholders.isUnknown(option.value())
          && decides
          && !NAMES.matcher(option.key()).matches()) {
        throw option.invalid(
            "is a placeholder, and the check needs its value. Set that variable, or fill it in.");
      } else if (placeholders.isUnknown(option.value())
          && option.is("value.converter.schemas.enable")) {
        filled.add(option); // It stays a placeholder, so that the converter counts as unknown.
      } else if (!placeholders.isUnknown(option.value()) || !option.is("database")) {
        filled.add(
            new Option(option.key(), placeholders.fillForeign(option.value()), option.place()));
      }
    }
    return new Options(options.place(), filled);
  }

  /** Migrations seldom name their database, so it is taken from what the connectors say. */
  private static String namespaceOf(Deployment deployment) {
    Connector connector = deployment.connector();
    Options options = connector.options();
    if (connector.flavor() == Flavor.POSTGRES) {
      return "public";
    }
    Stream<String> named =
        Stream.of(
                "vitess.keyspace", "database.include.list", "database.whitelist", "database.dbname")
            .flatMap(key -> options.list(key).stream());
    Stream<String> inLists =
        Stream.of(Connector.TABLE_LISTS, Connector.COLUMN_LISTS)
            .flatMap(List::stream)
            .flatMap(key -> options.list(key).stream());
    Stream<String> inTopics =
        deployment.receivers().stream()
            .flatMap(receiver -> receiver.routes().options().list("topics").stream())
            .filter(topic -> topic.startsWith(connector.prefix() + "."))
            .map(topic -> topic.substring(connector.prefix().length() + 1));
    return Stream.concat(
            named,
            Stream.concat(inLists, inTopics)
                .filter(name -> name.contains("."))
                .map(name -> name.split("\\\\?\\.", -1)[0]))
        .filter(name -> name.matches("[\\w-]+"))
        .findFirst()
        .orElse("db");
  }
}
