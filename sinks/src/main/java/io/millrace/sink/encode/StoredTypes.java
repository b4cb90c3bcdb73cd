package io.millrace.sink.encode;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compares ClickHouse types by their names. */
public final class StoredTypes {
  private static final Pattern NUMBER = Pattern.compile("\\d+");

  private StoredTypes() {}

  /** Whether every value of {@code narrow} is a value of {@code wide}, with the same meaning. */
  public static boolean holds(String wide, String narrow) {
    if (isNullable(narrow) && !isNullable(wide)) {
      return false;
    }
    String family = family(wide);
    List<Integer> big = numbers(wide);
    List<Integer> small = numbers(narrow);
    return switch (family + " " + family(narrow)) {
      case "Int Int", "UInt UInt" -> big.get(0) >= small.get(0);
      case "Int UInt" -> big.get(0) > small.get(0);
      case "Decimal Decimal" ->
          big.get(1) >= small.get(1) && big.get(0) - big.get(1) >= small.get(0) - small.get(1);
      case "DateTime DateTime" ->
          (big.size() == 2 && small.size() == 2)
              ? big.get(1) >= small.get(1)
              : plain(wide).equals(plain(narrow));
      default -> plain(wide).equals(plain(narrow));
    };
  }

  public static boolean isNullable(String type) {
    return type.contains("Nullable(");
  }

  /** Without Nullable and LowCardinality. */
  static String plain(String type) {
    return type.replaceFirst("^LowCardinality\\((.*)\\)$", "$1")
        .replaceFirst("^Nullable\\((.*)\\)$", "$1");
  }

  static String family(String type) {
    return plain(type).replaceFirst("[^A-Za-z].*", "");
  }

  static List<Integer> numbers(String type) {
    List<Integer> numbers = new ArrayList<>();
    for (Matcher number = NUMBER.matcher(type); number.find(); ) {
      numbers.add(Integer.parseInt(number.group()));
    }
    return numbers;
  }
}
