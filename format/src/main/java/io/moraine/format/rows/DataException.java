package io.moraine.format.rows;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A user's rows, or what was asked of them, cannot be used. The message names the cause. */
public final class DataException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final @Nullable String hint;

  public DataException(String message) {
    this(message, null);
  }

  public DataException(String message, @Nullable String hint) {
    super(message);
    this.hint = hint;
  }

  /** The next step, where there is one. */
  public @Nullable String hint() {
    return hint;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
