package io.moraine.format.metadata;

/** A file exists, but does not hold the metadata that it should. */
public final class DamagedFileException extends RuntimeException {
  private static final long serialVersionUID = 1;

  DamagedFileException(String location, String reason) {
    super("%s is not valid Iceberg metadata: %s".formatted(location, reason));
  }
}
