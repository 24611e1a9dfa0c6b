package io.moraine.format.storage;

import org.apache.iceberg.exceptions.NotFoundException;

/** A file could not be read or written. */
public final class WarehouseException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String location;

  public WarehouseException(String action, String location, Exception cause) {
    super("Cannot %s %s: %s".formatted(action, location, reasonOf(cause)), cause);
    this.location = location;
  }

  public String location() {
    return location;
  }

  public boolean isMissingFile() {
    return getCause() instanceof NotFoundException;
  }

  private static String reasonOf(Exception failure) {
    if (failure instanceof NotFoundException) {
      return "there is no such file";
    }
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String message = root.getMessage();
    // These carry only a path as their message.
    boolean isBare =
        root instanceof java.nio.file.FileSystemException system && system.getReason() == null;
    return message == null || isBare ? root.getClass().getSimpleName() : message;
  }
}
