package io.moraine.server.http;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An error in the shape of Nessie's API. Its clients choose an exception by the code. */
public record NessieError(
    int status, String reason, String message, String errorCode, @Nullable Details errorDetails) {
  public static final String ROOT = "/api/v2";

  private static final String CONFLICT = "REFERENCE_CONFLICT";

  /** The reasons for a conflict. */
  public record Details(String type, List<Conflict> conflicts) {}

  /** One of them. */
  public record Conflict(String conflictType, @Nullable ContentKey key, String message) {}

  /** A name. */
  public record ContentKey(List<String> elements) {}

  public static NessieError ofConflicts(String message, List<Conflict> conflicts) {
    return of(409, message, CONFLICT, new Details("REFERENCE_CONFLICTS", conflicts));
  }

  static NessieError of(CatalogException failure, int status) {
    String hint =
        failure.code() == ErrorCode.NO_SUCH_ROUTE
            ? "That part of Nessie's API is not supported."
            : failure.hint();
    String message = failure.getMessage() + (hint == null ? "" : ". " + hint);
    return switch (failure.code()) {
      case REF_NOT_FOUND -> of(status, message, "REFERENCE_NOT_FOUND", null);
      case REF_EXISTS -> of(status, message, "REFERENCE_ALREADY_EXISTS", null);
      case NAMESPACE_NOT_FOUND, TABLE_NOT_FOUND, VIEW_NOT_FOUND ->
          of(status, message, "CONTENT_NOT_FOUND", null);
      case BRANCH_MOVED ->
          ofConflicts(message, List.of(new Conflict("UNEXPECTED_HASH", null, message)));
      case COMMIT_CONFLICT ->
          ofConflicts(message, List.of(new Conflict("VALUE_DIFFERS", null, message)));
      default -> of(status, message, codeOf(status), null);
    };
  }

  /** On any code but the last two of these, a client takes it that nothing was committed. */
  private static String codeOf(int status) {
    return switch (status) {
      case 400, 410, 413, 422 -> "BAD_REQUEST";
      case 403 -> "FORBIDDEN";
      case 409 -> CONFLICT;
      case 429 -> "TOO_MANY_REQUESTS";
      case 503 -> "SERVICE_UNAVAILABLE";
      default -> "UNKNOWN";
    };
  }

  private static NessieError of(
      int status, String message, String code, @Nullable Details details) {
    return new NessieError(
        status, HttpResponseStatus.valueOf(status).reasonPhrase(), message, code, details);
  }
}
