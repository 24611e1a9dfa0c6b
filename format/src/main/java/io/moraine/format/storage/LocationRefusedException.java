package io.moraine.format.storage;

/** A location is malformed, or outside the places that the server may use. */
public final class LocationRefusedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public LocationRefusedException(String location, String reason) {
    super("The location %s is refused: %s".formatted(location, reason));
  }
}
