package io.moraine.versionstore.encoding;

/** A stored record is missing, damaged, or in a format that this version does not know. */
public final class CorruptRecordException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public CorruptRecordException(String message) {
    super(message);
  }
}
