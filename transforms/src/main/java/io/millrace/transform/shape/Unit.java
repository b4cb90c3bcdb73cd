package io.millrace.transform.shape;

import java.util.OptionalInt;

/** What a number counts, or how a text is to be read. */
public enum Unit {
  NONE(""),
  DAYS("days since 1970"),
  SECONDS("seconds since 1970"),
  MILLIS("milliseconds since 1970"),
  MICROS("microseconds since 1970"),
  NANOS("nanoseconds since 1970"),
  MILLIS_OF_DAY("milliseconds since midnight"),
  MICROS_OF_DAY("microseconds since midnight"),
  UTC_TEXT("a time in UTC, with no zone"),
  BASE64("Base64"),
  HEX("hexadecimal");

  private final String label;

  Unit(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }

  /** The digits after the seconds, if it counts from 1970 in seconds or less. */
  public OptionalInt digits() {
    return switch (this) {
      case SECONDS -> OptionalInt.of(0);
      case MILLIS -> OptionalInt.of(3);
      case MICROS -> OptionalInt.of(6);
      case NANOS -> OptionalInt.of(9);
      default -> OptionalInt.empty();
    };
  }
}
