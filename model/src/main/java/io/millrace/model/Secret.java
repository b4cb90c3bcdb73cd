package io.millrace.model;

import java.io.Serializable;

/** A password, which never prints. */
public record Secret(String reveal) implements Serializable {
  @Override
  public String toString() {
    return "(secret)";
  }
}
