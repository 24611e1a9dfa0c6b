package io.moraine.format.compact;

/** Other commits changed a table so that nothing of a compaction can land. The message says how. */
public final class OvertakenException extends RuntimeException {
  private static final long serialVersionUID = 1;

  OvertakenException(String reason) {
    super(reason);
  }
}
