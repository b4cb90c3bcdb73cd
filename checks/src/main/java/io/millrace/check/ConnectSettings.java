package io.millrace.check;

import static java.util.Objects.requireNonNull;

import io.millrace.check.schema.KnownTable;
import io.millrace.check.schema.TargetSchema;
import io.millrace.model.Finding;
import io.millrace.model.Names;
import io.millrace.model.TableLayout;
import io.millrace.model.TargetCatalog;
import io.millrace.transform.Chain;
import io.millrace.transform.DebeziumVersion;
import io.millrace.transform.InvalidOption;
import io.millrace.transform.Options;
import io.millrace.transform.StepSettings;
import io.millrace.transform.debezium.Connector;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a pipeline in connect mode does in the place of its two connectors.
 *
 * @param source options of Debezium's Vitess connector
 * @param sink options of ClickHouse's sink connector
 * @param pipeline its name, which is the topic prefix unless {@code source} has one
 * @param targets the tables that have a target of their own
 */
public record ConnectSettings(
    Options source,
    List<StepSettings> steps,
    Options sink,
    DebeziumVersion version,
    String pipeline,
    String database,
    Map<String, String> targets,
    List<Acknowledgement> acknowledgements)
    implements Serializable {

  public ConnectSettings {
    steps = List.copyOf(steps);
    targets = Map.copyOf(targets);
    acknowledgements = List.copyOf(acknowledgements);
  }

  /**
   * @throws InvalidOption if Connect would refuse an option
   */
  public Deployment compile() {
    Routes.Naming naming =
        sink.find("topics", "topics.regex").isPresent()
            ? Routes.Naming.TOPIC
            : Routes.Naming.SOURCE;
    Routes routes =
        new Routes(
            sink,
            naming,
            database,
            table -> Names.match(table, targets.keySet()).map(targets::get));
    return new Deployment(
        new Connector(source, version, pipeline),
        List.of(Receiver.of(Receiver.Kind.MILLRACE, steps, version, routes)));
  }

  /**
   * @throws InvalidOption if a transform or a predicate is not modelled
   */
  public void requireRunnable() {
    for (Chain.Link link : compile().receivers().get(0).chain().links()) {
      if (!link.isKnown()) {
        StepSettings step =
            link.model().known() ? requireNonNull(link.settings().predicate()) : link.settings();
        throw new InvalidOption(
            step.place(),
            "[transform-unknown] '%s' is %s, which Millrace does not model and so cannot run. Use a modelled class, or do its work in a ClickHouse view."
                .formatted(step.name(), step.type()));
      }
    }
  }

  /**
   * What the job asks before it reads, and after each DDL: the errors and warnings that are not
   * acknowledged.
   *
   * @param catalog the live targets
   */
  public List<Finding> review(List<TableLayout> layouts, TargetCatalog catalog) {
    return standing(reviewOf(layouts, List.of(), catalog).ofSelectedTables(this::acknowledges));
  }

  /** See {@link io.millrace.model.TargetReview#reviewAll}. */
  public List<Finding> reviewAll(
      List<TableLayout> layouts, List<TableLayout> leftOut, boolean strict, TargetCatalog catalog) {
    Review review = reviewOf(layouts, leftOut, catalog);
    List<Finding> own = review.ofSelectedTables(this::acknowledges);
    Stream<Finding> lists =
        review.ofLists(own).stream()
            .map(
                finding ->
                    strict || !finding.isError() ? finding : finding.as(Finding.Severity.WARNING));
    return standing(Stream.concat(own.stream(), lists).distinct().toList());
  }

  private Review reviewOf(
      List<TableLayout> layouts, List<TableLayout> leftOut, TargetCatalog catalog) {
    return new Review(compile(), KnownTable.live(layouts, leftOut), TargetSchema.live(catalog));
  }

  public boolean acknowledges(Finding finding) {
    return Acknowledgement.anyCovers(acknowledgements, finding);
  }

  public List<Finding> standing(List<Finding> findings) {
    return findings.stream()
        .filter(finding -> finding.severity() != Finding.Severity.INFO && !acknowledges(finding))
        .toList();
  }
}
