package io.moraine.format.storage;

/** A location is malformed, or outside the places that the server may use. */
public final class LocationRefusedException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MAX_QUOTED_CHARS = 500;

  public LocationRefusedException(String location, String reason) {
    super("The location %s is refused: %s".formatted(shortened(location), reason));
  }

  private static String shortened(String location) {
    return location.length() <= MAX_QUOTED_CHARS
        ? location
        : location.substring(0, MAX_QUOTED_CHARS) + "...";
  }
}
