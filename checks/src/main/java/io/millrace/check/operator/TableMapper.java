package io.millrace.check.operator;

import static java.util.stream.Collectors.joining;

import io.millrace.check.Arrival;
import io.millrace.check.Flow;
import io.millrace.check.Review;
import io.millrace.check.Rule;
import io.millrace.check.rule.TopicRules;
import io.millrace.check.schema.TableName;
import io.millrace.check.schema.TargetSchema;
import io.millrace.check.schema.TargetTable;
import io.millrace.model.DeadLetter;
import io.millrace.model.Finding;
import io.millrace.model.GtidSet;
import io.millrace.model.Origin;
import io.millrace.model.PipelineStop;
import io.millrace.model.RowCursor;
import io.millrace.model.RowImage;
import io.millrace.model.Rows;
import io.millrace.model.StreamEvent;
import io.millrace.model.TableLayout;
import io.millrace.transform.Branch;
import io.millrace.transform.Dispatch;
import io.millrace.transform.shape.Change;
import io.millrace.transform.shape.Term;
import io.millrace.transform.shape.TransformFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Turns the rows of one layout into records. All names are resolved when it is made. */
final class TableMapper {
  private static final int MAX_TOPICS = 1000;

  /** What is done for a row that takes a branch. */
  private record Route(List<Branch.Guard> conditions, Consumer<Change> action) {}

  private final Flow flow;
  private final TargetSchema targets;
  private final Consumer<List<Finding>> judge;
  private final Map<TableName, Outlet> outlets = new LinkedHashMap<>();
  private final Map<String, Optional<Outlet>> byTopic = new HashMap<>();
  private final Dispatch<Route> dispatch;

  /**
   * @param judge gets the findings about a target that only a row has named, and stops on errors
   */
  TableMapper(Flow flow, TargetSchema targets, Consumer<List<Finding>> judge) {
    this.flow = flow;
    this.targets = targets;
    this.judge = judge;
    dispatch =
        new Dispatch<>(
            flow.branches(),
            branch -> actionOf(branch).map(action -> new Route(branch.conditions(), action)));
  }

  /**
   * @param deadLetters whether a row that the transforms fail on is set aside, where it would stop
   *     the job
   */
  List<StreamEvent> map(Rows rows, Change change, boolean deadLetters) {
    Origin origin = rows.origin();
    Map<Long, GtidSet> positions = deadLetters ? rows.positions() : Map.of();
    List<StreamEvent> events = new ArrayList<>();
    outlets.values().forEach(outlet -> outlet.begin(rows.sizeInBytes() / outlets.size()));
    while (change.cursor().next()) {
      try {
        for (Route route : dispatch.of(change)) {
          if (holds(route.conditions, change)) {
            change.tick();
            route.action.accept(change);
          }
        }
      } catch (TransformFailure failure) {
        Finding reason =
            Rule.TRANSFORM_FAILS.finding(
                origin.table(),
                "The transforms fail on %s of %s: %s."
                    .formatted(
                        describe(change.cursor(), origin.layout()),
                        origin.table(),
                        failure.reason()),
                "change the transform or its option, and run again.");
        if (!deadLetters) {
          throw new PipelineStop(List.of(reason));
        }
        events.add(DeadLetter.of(rows, change.cursor(), this::isRevealed, reason));
      }
    }
    outlets.values().forEach(outlet -> outlet.take(origin, positions).ifPresent(events::add));
    return events;
  }

  /** A dead letter must not show what the transforms mask or remove. */
  private boolean isRevealed(String column) {
    return flow.table().layout().key().contains(column)
        || outlets.values().stream().anyMatch(outlet -> outlet.reveals(column));
  }

  private Optional<Consumer<Change>> actionOf(Branch branch) {
    if (branch.fate() instanceof Branch.Fails failure && branch.last().hasValue()) {
      return Optional.of(
          change -> {
            throw new TransformFailure(failure.reason());
          });
    } else if (!branch.writes()) {
      return Optional.empty();
    } else if (branch.last().fixedTopic().isPresent()) {
      return outletOf(branch.last().topicStem()).map(outlet -> outlet.writerOf(branch)::write);
    }
    Term topic = branch.last().topic();
    return Optional.of(
        change ->
            outletOf(String.valueOf(topic.evaluate(change)))
                .ifPresent(outlet -> outlet.writerOf(branch).write(change)));
  }

  private Optional<Outlet> outletOf(String topic) {
    if (byTopic.size() > MAX_TOPICS) {
      byTopic.clear();
    }
    return byTopic.computeIfAbsent(
        topic,
        unseen -> {
          Optional<TargetTable> target = targets.find(flow.targetsOf(topic).get(0));
          if (target.isEmpty()) {
            judge.accept(List.of(TopicRules.missingTarget(flow, topic, targets)));
          }
          return target.map(
              table -> outlets.computeIfAbsent(table.name(), name -> outletTo(table)));
        });
  }

  private Outlet outletTo(TargetTable table) {
    List<Branch> branches =
        flow.writes().stream()
            .filter(
                branch ->
                    branch
                        .last()
                        .fixedTopic()
                        .map(topic -> flow.targetsOf(topic).contains(table.name()))
                        .orElse(true))
            .toList();
    Arrival arrival = new Arrival(flow, table, branches, targets.zone());
    judge.accept(Review.of(arrival, targets, finding -> true));
    return new Outlet(arrival);
  }

  private static boolean holds(List<Branch.Guard> conditions, Change change) {
    for (int index = 0; index < conditions.size(); index++) {
      if (!conditions.get(index).holds(change)) {
        return false;
      }
    }
    return true;
  }

  private static String describe(RowCursor cursor, TableLayout layout) {
    RowImage image = cursor.operation().hasAfter() ? cursor.after() : cursor.before();
    return layout.key().isEmpty()
        ? "a row"
        : layout.key().stream()
            .map(name -> name + "=" + image.text(layout.indexOf(name)))
            .collect(joining(", ", "the row with ", ""));
  }
}
