package io.millrace.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Regular expressions, one of which must match a whole name. A list can have thousands of entries,
 * most of them plain names, so those are looked up and not tried in turn.
 */
final class NameList {
  /** Nothing but a name, whose dots stand for any character unless they are escaped. */
  private static final Pattern PLAIN = Pattern.compile("(?:[\\w.-]|\\\\\\.)++");

  private static final String LINE_ENDS = "\n\r\u0085\u2028\u2029";

  /** In lower case: by their length, and then by the positions that take any character. */
  private final Map<Integer, Map<List<Integer>, Set<String>>> plain = new HashMap<>();

  private final @Nullable Pattern others;

  NameList(List<String> expressions) {
    List<String> rest = new ArrayList<>();
    for (String expression : expressions) {
      if (PLAIN.matcher(expression).matches()) {
        index(expression.toLowerCase(Locale.ROOT));
      } else {
        rest.add("(?:" + expression + ")");
      }
    }
    others = rest.isEmpty() ? null : NameFilter.compile(String.join("|", rest));
  }

  boolean matches(String name) {
    // As in a pattern, only ASCII has letter case.
    int[] letters =
        name.codePoints()
            .map(letter -> letter >= 'A' && letter <= 'Z' ? Character.toLowerCase(letter) : letter)
            .toArray();
    for (Map.Entry<List<Integer>, Set<String>> group :
        plain.getOrDefault(letters.length, Map.of()).entrySet()) {
      int[] masked = letters.clone();
      for (int position : group.getKey()) {
        masked[position] = LINE_ENDS.indexOf(masked[position]) < 0 ? '.' : '\n';
      }
      if (group.getValue().contains(new String(masked, 0, masked.length))) {
        return true;
      }
    }
    return others != null && others.matcher(name).matches();
  }

  private void index(String expression) {
    String marked = expression.replace("\\.", "\\");
    List<Integer> open =
        IntStream.range(0, marked.length()).filter(at -> marked.charAt(at) == '.').boxed().toList();
    plain
        .computeIfAbsent(marked.length(), length -> new HashMap<>())
        .computeIfAbsent(open, positions -> new HashSet<>())
        .add(marked.replace('\\', '.'));
  }
}
