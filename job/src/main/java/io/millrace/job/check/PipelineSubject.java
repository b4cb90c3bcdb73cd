package io.millrace.job.check;

import io.millrace.check.Acknowledgement;
import io.millrace.check.ConnectSettings;
import io.millrace.check.Review;
import io.millrace.check.Rule;
import io.millrace.check.schema.KnownTable;
import io.millrace.check.schema.SourceSchema;
import io.millrace.check.schema.TargetSchema;
import io.millrace.job.config.ConnectorFile;
import io.millrace.job.config.Pipeline;
import io.millrace.job.config.Placeholders;
import io.millrace.model.Finding;
import io.millrace.model.LayoutHistory;
import io.millrace.model.Names;
import io.millrace.model.Place;
import io.millrace.model.Progress;
import io.millrace.model.TableLayout;
import io.millrace.model.TargetCatalog;
import io.millrace.model.sql.Dialect;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.target.TargetDesign;
import io.millrace.sink.target.Targets;
import io.millrace.source.SourceSettings;
import io.millrace.source.TableSelection;
import io.millrace.source.catalog.Memory;
import io.millrace.source.catalog.Shards;
import io.millrace.source.catalog.Survey;
import io.millrace.source.catalog.TableDefinition;
import io.millrace.source.vtgate.Vtgate;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads a pipeline, with its source and its sink each from files or live. */
final class PipelineSubject {
  private final Inputs inputs;
  private final Map<String, String> environment;
  private final Pipeline pipeline;
  private final SourceSettings source;
  private final SinkSettings sink;
  private final UnsetNames unset;
  private final List<Finding> findings = new ArrayList<>();
  private final List<Acknowledgement> acknowledgements = new ArrayList<>();

  PipelineSubject(Inputs inputs, Path file, Map<String, String> environment) {
    this.inputs = inputs;
    this.environment = environment;
    boolean offline = !inputs.migrations.isEmpty() && !inputs.sink.isEmpty();
    pipeline = offline ? Pipeline.readOffline(file, environment) : Pipeline.read(file, environment);
    source = pipeline.source().settings();
    sink = pipeline.sink().settings();
    unset =
        offline
            ? UnsetNames.in(
                List.of(ConnectorFile.readFlat(file)), Placeholders.lenient(environment))
            : UnsetNames.NONE;
    acknowledgements.addAll(
        Acknowledgement.markersIn(new Place(file.toString(), 1), ConnectorFile.textOf(file)));
  }

  Subject load() throws InterruptedException {
    boolean liveSink = inputs.sink.isEmpty();
    Optional<Progress> progress = liveSink ? Preflight.lastProgress(sink) : Optional.empty();
    List<KnownTable> tables = inputs.migrations.isEmpty() ? liveTables(progress) : migratedTables();
    List<TableLayout> layouts =
        tables.stream().filter(KnownTable::selected).map(KnownTable::layout).toList();
    findings.addAll(
        liveSink ? pipeline.sink().review().review(layouts) : Targets.reviewDesigns(layouts, sink));
    List<TargetDesign> designs =
        layouts.stream()
            .filter(
                layout ->
                    !pipeline.isInConnectMode(layout)
                        && findings.stream()
                            .noneMatch(
                                finding ->
                                    finding.isError() && finding.table().equals(layout.table())))
            .map(layout -> TargetDesign.of(layout, sink))
            .toList();
    TargetCatalog catalog = liveSink ? pipeline.sink().catalog().open() : null;
    try {
      Review review =
          review(
              tables,
              catalog == null
                  ? inputs.readSink(Placeholders.lenient(environment), acknowledgements)
                  : TargetSchema.live(catalog));
      if (liveSink) {
        findings.addAll(
            Preflight.grants(
                sink, !designs.isEmpty(), review == null ? List.of() : review.arrivals()));
      }
      return new Subject(
          review,
          designs,
          findings,
          unset,
          acknowledgements,
          layouts.size(),
          () -> Optional.ofNullable(catalog).ifPresent(TargetCatalog::close));
    } catch (RuntimeException failure) {
      Optional.ofNullable(catalog).ifPresent(TargetCatalog::close);
      throw failure;
    }
  }

  private @Nullable Review review(List<KnownTable> tables, TargetSchema targets) {
    ConnectSettings connect = pipeline.connect();
    if (connect == null) {
      return null;
    }
    acknowledgements.addAll(connect.acknowledgements());
    return new Review(
        connect.compile(),
        tables.stream().filter(table -> pipeline.isInConnectMode(table.layout())).toList(),
        targets);
  }

  private List<KnownTable> liveTables(Optional<Progress> progress) throws InterruptedException {
    try (Vtgate vtgate = new Vtgate(source)) {
      Shards.requireTablets(vtgate, source.tabletType());
      Survey survey = Survey.of(vtgate, source, progress.map(Memory::of).orElse(Memory.NONE));
      findings.addAll(survey.findings());
      findings.addAll(Preflight.source(vtgate, source, survey, progress));
      return KnownTable.live(survey.layouts(), survey.leftOut());
    }
  }

  private List<KnownTable> migratedTables() {
    SourceSchema schema = inputs.readMigrations(Dialect.MYSQL, source.keyspace(), acknowledgements);
    List<KnownTable> tables =
        Inputs.inKeyspace(
            inputs.sinceBase(schema.tables(), Dialect.MYSQL, source.keyspace()), source.keyspace());
    Survey survey =
        Survey.ofDefinitions(
            source,
            tables.stream()
                .map(KnownTable::layout)
                .map(
                    layout ->
                        new TableDefinition(
                            layout.table(),
                            "InnoDB",
                            "utf8mb4",
                            layout.columns(),
                            "PRIMARY",
                            layout.key(),
                            false,
                            false))
                .toList());
    findings.addAll(schema.findings());
    for (Finding finding : survey.findings()) {
      findings.add(
          finding.at(
              tables.stream()
                  .filter(table -> table.name().equals(finding.table()))
                  .findFirst()
                  .map(table -> table.placeOf(""))
                  .orElse(null)));
    }
    return tables.stream()
        .map(
            table ->
                Optional.ofNullable(survey.tables().get(table.name()))
                    .map(
                        read ->
                            table.readAs(asRunning(read.layout(source.keyspace()), table), true))
                    .orElse(table.readAs(table.layout(), false)))
        .toList();
  }

  /** A job that ran before this change adopts its columns only if it is told to. */
  private TableLayout asRunning(TableLayout layout, KnownTable table) {
    TableSelection selection = source.selectionOf(layout.table(), List.of());
    List<String> unadopted =
        layout.columnNames().stream()
            .filter(
                name ->
                    table.fresh().contains(name)
                        && !selection.includeNewColumns()
                        && !Names.containsIgnoringCase(selection.columns(), name)
                        && !layout.key().contains(name))
            .toList();
    if (!pipeline.isInConnectMode(layout)) {
      unadopted.forEach(
          name ->
              findings.add(
                  Rule.SCHEMA_BEFORE_CONNECTOR
                      .finding(
                          layout.table(),
                          "This change adds column %s.%s, which a running job leaves out."
                              .formatted(layout.table(), name),
                          "turn on source.propagate-new-columns, or name it under the table's 'columns' or 'exclude-columns'.")
                      .at(table.placeOf(name))
                      .about(List.of(name))));
      return layout;
    }
    LayoutHistory history =
        new LayoutHistory(
            List.of(),
            Map.of(),
            Map.of(),
            List.of(),
            Stream.concat(layout.history().leftOut().stream(), unadopted.stream()).toList());
    return new TableLayout(
        layout.keyspace(),
        layout.table(),
        layout.columns().stream().filter(column -> !unadopted.contains(column.name())).toList(),
        layout.key(),
        history);
  }
}
