package io.millrace.transform;

import io.millrace.model.Names;
import io.millrace.model.Place;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One transform, predicate or converter.
 *
 * @param name its alias
 * @param type its class
 * @param options all but its type and its predicate
 */
public record StepSettings(
    String name, String type, Options options, @Nullable StepSettings predicate, boolean negate)
    implements Serializable {

  public StepSettings(String name, String type, Options options) {
    this(name, type, options, null, false);
  }

  /**
   * @param own its options, with its type and its predicate
   */
  public static StepSettings of(String name, Options own, List<StepSettings> predicates) {
    Option type =
        own.find("type")
            .orElseThrow(
                () ->
                    new InvalidOption(
                        own.place(), "'" + name + "' has no 'type'. Name its class."));
    List<String> names = predicates.stream().map(StepSettings::name).toList();
    Optional<StepSettings> predicate =
        own.find("predicate")
            .map(
                option ->
                    Names.match(option.value(), names)
                        .map(found -> predicates.get(names.indexOf(found)))
                        .orElseThrow(
                            () ->
                                option.invalid(
                                    "names '%s', which is not among the predicates.%s"
                                        .formatted(
                                            option.value(),
                                            Names.suggestion(option.value(), names)))));
    Options rest = new Options(type.place(), own.without("type", "predicate", "negate").all());
    return new StepSettings(
        name, type.value(), rest, predicate.orElse(null), own.bool("negate", false));
  }

  /** The transforms of a connector, in order. */
  public static List<StepSettings> listedIn(Options connector) {
    return listedIn(connector, "transforms", listedIn(connector, "predicates", List.of()));
  }

  private static List<StepSettings> listedIn(
      Options connector, String key, List<StepSettings> predicates) {
    return connector.list(key).stream()
        .distinct()
        .map(
            name ->
                of(
                    name,
                    new Options(
                        connector.placeOf(key), connector.under(key + "." + name + ".").all()),
                    predicates))
        .toList();
  }

  public Place place() {
    return options.place();
  }

  /** Its class without the package. */
  public String simpleType() {
    return type.substring(type.lastIndexOf('.') + 1);
  }

  @Override
  public String toString() {
    return "'" + name + "' (" + simpleType() + ")";
  }
}
