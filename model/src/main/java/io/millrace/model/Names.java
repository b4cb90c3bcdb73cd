package io.millrace.model;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Matches the names that users type, and writes names for them to paste. */
public final class Names {
  private static final Set<String> YAML_WORDS =
      Set.of("null", "true", "false", "yes", "no", "on", "off", "y", "n");

  /** JSON allows these in a string, but YAML refuses them or takes them for white space. */
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\x7F-\\xA0\\u2028\\u2029\\uFEFF\\uFFFE\\uFFFF]");

  private Names() {}

  /** The exact name, or else the only one that differs from it by letter case alone. */
  public static Optional<String> match(String typed, Collection<String> names) {
    if (names.contains(typed)) {
      return Optional.of(typed);
    }
    List<String> alike = names.stream().filter(typed::equalsIgnoreCase).toList();
    return alike.size() == 1 ? Optional.of(alike.get(0)) : Optional.empty();
  }

  public static boolean containsIgnoringCase(Collection<String> names, String wanted) {
    return names.stream().anyMatch(wanted::equalsIgnoreCase);
  }

  /** Whether a name is most likely a mistyping of one of these. */
  public static boolean isNearMiss(String typed, Collection<String> names) {
    LevenshteinDistance edits = new LevenshteinDistance(typed.length() / 5);
    return names.stream()
        .anyMatch(
            name ->
                edits.apply(typed.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT)) >= 0);
  }

  public static Optional<String> nearest(String typed, Collection<String> names) {
    String wanted = typed.toLowerCase(Locale.ROOT);
    return names.stream()
        .sorted()
        .min(Comparator.comparingInt(name -> distance(wanted, name.toLowerCase(Locale.ROOT))));
  }

  /** A sentence that offers the nearest name, after a space; empty if none is near. */
  public static String suggestion(String typed, Collection<String> names) {
    return nearest(
            typed,
            names.stream()
                .filter(
                    name -> isNear(typed.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT)))
                .toList())
        .map(name -> " Did you mean '" + name + "'?")
        .orElse("");
  }

  /** A YAML scalar that reads back as this text. */
  public static String yaml(String text) {
    boolean plain =
        text.matches("[\\p{L}_][\\p{L}\\d_]*")
            && !YAML_WORDS.contains(text.toLowerCase(Locale.ROOT));
    if (plain) {
      return text;
    }
    return UNPRINTABLE
        .matcher(Json.write(text).replace("${", "$${"))
        .replaceAll(found -> "\\\\u%04X".formatted((int) found.group().charAt(0)));
  }

  public static String yaml(Collection<String> texts) {
    return texts.stream().map(Names::yaml).collect(joining(", ", "[", "]"));
  }

  /** The qualifiers that two names share make them no nearer. */
  private static boolean isNear(String typed, String name) {
    int dot = typed.indexOf('.') + 1;
    if (dot > 0 && name.regionMatches(0, typed, 0, dot)) {
      return isNear(typed.substring(dot), name.substring(dot));
    }
    String shorter = typed.length() < name.length() ? typed : name;
    String longer = typed.length() < name.length() ? name : typed;
    int limit = Math.min(Math.max(2, typed.length() / 3), longer.length() / 2);
    return (shorter.length() >= 3 && longer.contains(shorter))
        || longer.matches("(?s).*[._]" + Pattern.quote(shorter))
        || (dot > 0 && name.endsWith(typed.substring(dot - 1)))
        || new LevenshteinDistance(limit).apply(typed, name) >= 0;
  }

  /** A part of a name, or a name with more around it, is nearer than its length suggests. */
  private static int distance(String typed, String name) {
    int edits = LevenshteinDistance.getDefaultInstance().apply(typed, name);
    return name.contains(typed) || typed.contains(name) ? Math.min(edits, 3) : edits;
  }
}
