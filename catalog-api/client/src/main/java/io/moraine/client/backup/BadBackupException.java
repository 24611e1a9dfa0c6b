package io.moraine.client.backup;

import java.io.IOException;

/** A stream is not a whole backup that this version can read. The message says why. */
public final class BadBackupException extends IOException {
  private static final long serialVersionUID = 1;

  /** What is wrong. */
  public enum Reason {
    /** It does not start as a backup does. */
    FOREIGN,
    TRUNCATED,
    DAMAGED,
    /** The server said in mid-stream that it could not go on. */
    ABANDONED,
    NEWER
  }

  private final Reason reason;

  /** The message is a clause such as "it is empty". */
  public BadBackupException(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
