package io.moraine.server.identity;

import io.moraine.client.api.ApiHeaders;
import io.moraine.client.api.AuditKind;
import io.moraine.core.access.Privilege;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.server.http.Callers;
import io.moraine.server.http.ErrorReplies;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Records refusals, overrides and backups from their replies, and other routes' administration. */
@Singleton
public final class AuditHook {
  private static final String UNKNOWN = "outcome unknown";
  private static final Pattern BACKUP = Pattern.compile("GET /api/v1/backup/?");

  private final AuditLog log;

  AuditHook(AuditLog log) {
    this.log = log;
  }

  /**
   * Makes a change and records it, unless it is refused. A request's body may hold a secret, so the
   * detail comes from the result.
   */
  public <T> T administer(
      RoutingContext http, String action, Supplier<T> change, Function<T, String> detail) {
    T result;
    try {
      result = change.get();
    } catch (RuntimeException e) {
      ErrorCode code = CatalogException.from(e).code();
      if (code == ErrorCode.STORAGE_FAILURE || code == ErrorCode.INTERNAL) {
        add(http, action, UNKNOWN);
      }
      throw e;
    }
    add(http, action, detail.apply(result));
    return result;
  }

  private void add(RoutingContext http, String action, String detail) {
    if (SignedIn.of(http).isPresent()) {
      log.add(AuditRow.of(AuditKind.ADMINISTRATION, Origin.of(http), action, detail));
    }
  }

  void watch(RoutingContext http) {
    http.addHeadersEndHandler(ignored -> record(http));
  }

  private void record(RoutingContext http) {
    int status = http.response().getStatusCode();
    String method = http.request().method().name();
    String request = method + " " + http.normalizedPath();
    Optional<CatalogException> failure = ErrorReplies.failureOf(http);
    String reason = failure.map(CatalogException::getMessage).orElse("");
    if (failure.filter(known -> known.code() == ErrorCode.UNAUTHENTICATED).isPresent()) {
      log.add(AuditRow.of(AuditKind.UNAUTHENTICATED, Origin.of(http), request, reason));
    } else if (status == 403) {
      log.add(AuditRow.of(AuditKind.DENIED, Origin.of(http), request, reason));
    } else if (status == 200 && BACKUP.matcher(request).matches()) {
      add(http, "backup.start", "");
    } else if ((status < 300 || status == 500)
        && !method.equals("GET")
        && !method.equals("HEAD")
        && mayOverride(http)) {
      Callers.header(http, ApiHeaders.OVERRIDE)
          .ifPresent(
              override ->
                  log.add(
                      AuditRow.of(
                          AuditKind.OVERRIDE,
                          Origin.of(http),
                          request,
                          status == 500 ? UNKNOWN + ": " + override : override)));
    }
  }

  /** From anyone else, a branch's gate refuses the header, and other routes ignore it. */
  private static boolean mayOverride(RoutingContext http) {
    return Callers.accessOf(http).grants().stream()
        .anyMatch(grant -> grant.privilege() == Privilege.ADMIN && grant.namespace().isTop());
  }
}
