package io.millrace.transform;

import io.millrace.transform.Branch.Arrives;
import io.millrace.transform.shape.Event;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Term;
import io.millrace.transform.shape.TransformFailure;
import io.millrace.transform.step.Condition;
import io.millrace.transform.step.Converter;
import io.millrace.transform.step.Steps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * The source's transforms, the converter, and the sink's transforms. It follows shapes and not
 * rows: a field's term at the end says how its value comes from the source row, whatever lies
 * between. Terms may hold formats, so a chain's branches are for one thread.
 */
public final class Chain {
  public static final int MAX_STEPS = 100;
  private static final int MAX_BRANCHES = 32;

  /** A step with its settings and its predicate. */
  public record Link(StepSettings settings, Steps.Model model, Condition condition) {
    public boolean isKnown() {
      return model.known() && condition != Condition.UNKNOWN;
    }
  }

  private final List<Link> links;
  private final Condition subscription;

  /** How many links come before Kafka. Without a converter, the sink's topics are chosen last. */
  private final int published;

  private final boolean converts;

  /**
   * @param subscription the topics that the sink reads
   * @throws InvalidOption if Connect would refuse a step
   */
  public Chain(List<StepSettings> steps, DebeziumVersion version, Condition subscription) {
    if (steps.size() > MAX_STEPS) {
      throw new InvalidOption(
          steps.get(MAX_STEPS).place(), "a chain may have at most " + MAX_STEPS + " transforms.");
    }
    this.subscription = subscription;
    links =
        steps.stream()
            .map(
                step ->
                    new Link(
                        step,
                        Steps.of(step, version),
                        step.predicate() == null
                            ? Condition.ALWAYS
                            : Condition.of(step.predicate())))
            .toList();
    List<StepSettings> converters = steps.stream().filter(Converter::isOne).toList();
    if (converters.size() > 1) {
      throw new InvalidOption(
          converters.get(1).place(), "a chain has one converter. Remove this one.");
    }
    converts = !converters.isEmpty();
    published = converts ? steps.indexOf(converters.get(0)) : steps.size();
  }

  public List<Link> links() {
    return links;
  }

  /** Every way that these records can take. */
  public List<Branch> follow(Map<Event, Message> messages) {
    List<Branch> all = new ArrayList<>();
    messages.forEach(
        (event, message) -> {
          List<Branch> branches =
              List.of(
                  new Branch(
                      event,
                      List.of(),
                      converts ? message : message.asConsumed(),
                      List.of(),
                      null,
                      new Arrives()));
          for (int index = 0; index <= links.size(); index++) {
            if (index == published) {
              branches =
                  split(
                      branches,
                      subscription,
                      branch -> branch.publish(new Arrives()),
                      branch -> branch.publish(new Branch.Unread()));
            }
            if (index < links.size()) {
              branches = through(links.get(index), branches);
            }
          }
          all.addAll(branches);
        });
    return all;
  }

  private static List<Branch> through(Link link, List<Branch> branches) {
    UnaryOperator<Branch> applied = branch -> apply(link, branch);
    List<Branch> next =
        link.settings.negate() && link.settings.predicate() != null
            ? split(branches, link.condition, UnaryOperator.identity(), applied)
            : split(branches, link.condition, applied, UnaryOperator.identity());
    if (next.size() > MAX_BRANCHES) {
      throw new InvalidOption(
          link.settings.place(),
          "the predicates up to here make more than "
              + MAX_BRANCHES
              + " ways for one record. Use fewer that depend on a row.");
    }
    return next;
  }

  private static List<Branch> split(
      List<Branch> branches,
      Condition condition,
      UnaryOperator<Branch> ifTrue,
      UnaryOperator<Branch> ifFalse) {
    List<Branch> next = new ArrayList<>();
    for (Branch branch : branches) {
      if (!(branch.fate() instanceof Arrives)) {
        next.add(branch);
        continue;
      }
      Term test = condition.test(branch.last());
      if (test instanceof Term.Constant constant) {
        next.add((Objects.equals(constant.value(), true) ? ifTrue : ifFalse).apply(branch));
      } else {
        next.add(ifTrue.apply(branch.guarded(test, true)));
        next.add(ifFalse.apply(branch.guarded(test, false)));
      }
    }
    return next;
  }

  private static Branch apply(Link link, Branch branch) {
    Message before = branch.last();
    try {
      return link.model
          .step()
          .apply(before)
          .map(after -> branch.after(link, after, new Arrives()))
          .orElseGet(() -> branch.after(link, before, new Branch.Dropped()));
    } catch (TransformFailure failure) {
      return branch.after(link, before, new Branch.Fails(failure.reason()));
    }
  }
}
