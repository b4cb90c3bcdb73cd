package io.millrace.model;

/** How a row came to be in the stream. */
public enum Operation {
  COPY('r'),
  INSERT('c'),
  UPDATE('u'),
  DELETE('d');

  private final byte code;

  Operation(char code) {
    this.code = (byte) code;
  }

  public boolean hasBefore() {
    return this == UPDATE || this == DELETE;
  }

  public boolean hasAfter() {
    return this != DELETE;
  }

  byte code() {
    return code;
  }

  static Operation of(byte code) {
    return switch (code) {
      case 'r' -> COPY;
      case 'c' -> INSERT;
      case 'u' -> UPDATE;
      case 'd' -> DELETE;
      default -> throw new IllegalArgumentException("unknown operation " + code);
    };
  }
}
