package io.millrace.transform;

import io.millrace.model.Place;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A Connect configuration, or a part of one. Keys may be in any letter case, and an empty value
 * counts as absent.
 *
 * @param place where it begins
 */
public record Options(Place place, List<Option> all) implements Serializable {
  public Options {
    all = List.copyOf(all);
  }

  public static Options none(Place place) {
    return new Options(place, List.of());
  }

  /** The first of these keys that has a value. As in Connect, a key's last value counts. */
  public Optional<Option> find(String... keys) {
    for (String key : keys) {
      Optional<Option> found = exact(key).filter(option -> !option.value().isBlank());
      if (found.isPresent()) {
        return found.map(
            option -> new Option(option.key(), option.value().strip(), option.place()));
      }
    }
    return Optional.empty();
  }

  /** For a value that may be empty. */
  public Optional<Option> exact(String key) {
    return all.stream().filter(option -> option.is(key)).reduce((earlier, later) -> later);
  }

  public Option get(String key) {
    return find(key)
        .orElseThrow(() -> new InvalidOption(place, "'" + key + "' is missing. Add it."));
  }

  public String text(String key, String otherwise) {
    return find(key).map(Option::value).orElse(otherwise);
  }

  public List<String> list(String... keys) {
    return find(keys).map(Option::list).orElse(List.of());
  }

  public boolean bool(String key, boolean otherwise) {
    return find(key).map(option -> option.choice("true", "false").equals("true")).orElse(otherwise);
  }

  /** The first choice is the default. */
  public String choice(String key, String... choices) {
    return find(key).map(option -> option.choice(choices)).orElse(choices[0]);
  }

  public Place placeOf(String... keys) {
    return find(keys).map(Option::place).orElse(place);
  }

  /** The options whose keys start with this, without it. */
  public Options under(String prefix) {
    List<Option> inner =
        all.stream()
            .filter(option -> option.key().regionMatches(true, 0, prefix, 0, prefix.length()))
            .map(
                option ->
                    new Option(
                        option.key().substring(prefix.length()), option.value(), option.place()))
            .toList();
    return new Options(inner.isEmpty() ? place : inner.get(0).place(), inner);
  }

  public Options without(String... keys) {
    return new Options(
        place, all.stream().filter(option -> Stream.of(keys).noneMatch(option::is)).toList());
  }
}
