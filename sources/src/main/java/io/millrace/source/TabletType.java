package io.millrace.source;

import java.util.Locale;

/** The tablets that copies and binlogs are read from. Schemas are always read from primaries. */
public enum TabletType {
  PRIMARY,
  REPLICA,
  RDONLY;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
