package io.moraine.versionstore.storage;

import org.jspecify.annotations.Nullable;

/** The database failed. If this interrupts a write, the write may or may not have happened. */
public final class StorageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public StorageException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
