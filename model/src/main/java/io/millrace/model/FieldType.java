package io.millrace.model;

import java.util.Locale;

/** The type of a field in a Kafka Connect record. */
public enum FieldType {
  BOOLEAN,
  INT8,
  INT16,
  INT32,
  INT64,
  FLOAT32,
  FLOAT64,
  STRING,
  BYTES,
  /** Connect's logical types follow. A decimal travels as its text. */
  DECIMAL,
  /** Days since 1970. */
  DATE,
  /** Milliseconds since midnight. */
  TIME,
  /** Milliseconds since 1970. */
  TIMESTAMP,
  /** A field that is known to exist, and whose values are not modelled. */
  OTHER;

  public boolean isInteger() {
    return this == INT8 || this == INT16 || this == INT32 || this == INT64;
  }

  public boolean isFloat() {
    return this == FLOAT32 || this == FLOAT64;
  }

  public boolean isTemporal() {
    return this == DATE || this == TIME || this == TIMESTAMP;
  }

  /** Whether {@link Records} holds it as a long. */
  public boolean isWhole() {
    return this == BOOLEAN || isInteger() || isTemporal();
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
