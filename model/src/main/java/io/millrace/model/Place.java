package io.millrace.model;

import java.io.Serializable;

/**
 * Where something is written.
 *
 * @param name a file, or a live table as database.table
 * @param line from 1; 0 in a live table
 */
public record Place(String name, int line) implements Serializable {
  public boolean inFile() {
    return line > 0;
  }

  /** Another line of the same file. A live table has none. */
  public Place at(int other) {
    return inFile() ? new Place(name, other) : this;
  }

  @Override
  public String toString() {
    return inFile() ? name + ":" + line : name;
  }
}
