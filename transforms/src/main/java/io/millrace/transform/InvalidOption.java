package io.millrace.transform;

import io.millrace.model.Place;

/** An option that Connect would refuse too. The message gives the place, the cause and the fix. */
public final class InvalidOption extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public InvalidOption(Place place, String message) {
    super(place + ": " + message);
  }
}
