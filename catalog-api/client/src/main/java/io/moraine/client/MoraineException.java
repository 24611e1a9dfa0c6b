package io.moraine.client;

import static java.util.Objects.requireNonNullElse;

import io.moraine.client.api.ApiError;
import io.moraine.client.api.CheckResult;
import io.moraine.client.api.Conflict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request that the server refused, or that got no usable answer. */
public final class MoraineException extends RuntimeException {
  /** No connection was made, so the request had no effect. */
  public static final String UNREACHABLE = "UNREACHABLE";

  /** The request may have been sent, and its effect is unknown. */
  public static final String NO_ANSWER = "NO_ANSWER";

  /** Something other than a Moraine server answered. */
  public static final String UNEXPECTED_ANSWER = "UNEXPECTED_ANSWER";

  /** The server, or a proxy before it, wants a valid token. */
  public static final String UNAUTHENTICATED = "UNAUTHENTICATED";

  private static final long serialVersionUID = 1;

  private final int status;
  private final transient ApiError error;

  MoraineException(int status, ApiError error, @Nullable Throwable cause) {
    super(error.message(), cause);
    this.status = status;
    this.error = error;
  }

  /** The HTTP status, or 0 when there was no answer. */
  public int status() {
    return status;
  }

  public ApiError error() {
    return error;
  }

  public String code() {
    return error.code();
  }

  /** Every check of a change that was refused because of some; otherwise none. */
  public List<CheckResult> checks() {
    return requireNonNullElse(error.checks(), List.of());
  }

  /** Every conflict of a refused merge; otherwise none. */
  public List<Conflict> conflicts() {
    return requireNonNullElse(error.conflicts(), List.of());
  }
}
