package io.millrace.source.ddl;

import io.millrace.model.ColumnType;
import io.millrace.model.ColumnType.Kind;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Which changes of type are harmless. */
public final class Widening {
  private static final List<String> INTEGERS =
      List.of("tinyint", "smallint", "mediumint", "int", "bigint");
  private static final Set<String> WITHIN_UTF8MB4 = Set.of("utf8mb3", "latin1", "ascii");

  private Widening() {}

  /** Whether MySQL keeps every value as it is when a column changes so. */
  static boolean keepsValues(ColumnType from, ColumnType to) {
    if (from.equals(to)) {
      return true;
    }
    if (from.kind() != to.kind()) {
      return false;
    }
    boolean sameCharset = Objects.equals(from.charset(), to.charset());
    boolean sameSign = from.unsigned() == to.unsigned();
    return switch (from.kind()) {
      case INTEGER -> {
        int growth = INTEGERS.indexOf(to.name()) - INTEGERS.indexOf(from.name());
        yield sameSign ? growth >= 0 : from.unsigned() && growth > 0;
      }
      case DECIMAL ->
          (sameSign || from.unsigned())
              && to.sizes().get(1) >= from.sizes().get(1)
              && wholeDigits(to) >= wholeDigits(from);
      case DATETIME, TIMESTAMP, TIME -> to.fractionDigits() >= from.fractionDigits();
      case BIT -> to.sizes().get(0) >= from.sizes().get(0);
      // CHAR trims spaces, and BINARY pads.
      case TEXT, BINARY ->
          !to.name().equals("binary")
              && (!to.name().equals("char") || from.name().equals("char"))
              && (sameCharset || isUpgradeToUtf8mb4(from, to))
              && holdsAsMuch(from, to);
      case ENUM -> sameCharset && to.labels().containsAll(from.labels());
      case SET -> sameCharset && startsWith(to.labels(), from.labels());
      case FLOAT, DOUBLE, YEAR, DATE, JSON, SPATIAL, UNKNOWN -> false;
    };
  }

  /** Whether a value logged under one type comes out right when Vitess reads it as the other. */
  public static boolean readsRight(ColumnType logged, ColumnType live) {
    return logged.equals(live)
        || (keepsValues(logged, live)
            && logged.unsigned() == live.unsigned()
            && Objects.equals(logged.charset(), live.charset())
            && (logged.kind() != Kind.ENUM || startsWith(live.labels(), logged.labels()))
            && !logged.name().equals("binary"));
  }

  private static boolean isUpgradeToUtf8mb4(ColumnType from, ColumnType to) {
    // TEXT is measured in bytes, of which the same text may need more.
    return "utf8mb4".equals(to.charset())
        && WITHIN_UTF8MB4.contains(String.valueOf(from.charset()))
        && !from.sizes().isEmpty();
  }

  private static boolean holdsAsMuch(ColumnType from, ColumnType to) {
    boolean fromCharactersToBytes = from.name().endsWith("char") && to.sizes().isEmpty();
    return capacity(to) >= capacity(from) * (fromCharactersToBytes ? 4 : 1);
  }

  private static long capacity(ColumnType type) {
    if (!type.sizes().isEmpty()) {
      return type.sizes().get(0);
    }
    String name = type.name();
    int bytes =
        name.startsWith("tiny")
            ? 1
            : name.startsWith("medium") ? 3 : name.startsWith("long") ? 4 : 2;
    return (1L << (bytes * Byte.SIZE)) - 1;
  }

  private static int wholeDigits(ColumnType decimal) {
    return decimal.sizes().get(0) - decimal.sizes().get(1);
  }

  private static boolean startsWith(List<String> all, List<String> first) {
    return all.size() >= first.size() && all.subList(0, first.size()).equals(first);
  }
}
