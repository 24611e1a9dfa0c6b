package io.moraine.server.api;

import io.moraine.client.api.AuditEvent;
import io.moraine.client.api.AuditFilter;
import io.moraine.client.api.AuditKind;
import io.moraine.client.api.Page;
import io.moraine.core.error.CatalogException;
import io.moraine.server.identity.Actor;
import io.moraine.server.identity.AuditLog;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** The record of administration and refusals. */
@Path("/api/v1")
@Tag(name = "Identity")
public final class AuditLogRoutes {
  private static final String KINDS = "administration, override, denied or unauthenticated";

  private final AuditLog log;

  AuditLogRoutes(AuditLog log) {
    this.log = log;
  }

  @GET
  @Path("/audit-log")
  @Operation(summary = "List the audit log, the newest first")
  public Page<AuditEvent> listAuditLog(
      @Context RoutingContext http,
      @Parameter(description = KINDS + "; any when absent.") @QueryParam("kind")
          @Nullable String kind,
      @QueryParam("principal") @Nullable String principal,
      @QueryParam("action") @Nullable String action,
      @QueryParam("requestId") @Nullable String requestId,
      @QueryParam("since") @Nullable String since,
      @QueryParam("until") @Nullable String until,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    Actor.administrator(http);
    AuditFilter filter =
        new AuditFilter(
            kind == null ? null : kind(kind),
            principal,
            action,
            requestId,
            time("since", since),
            time("until", until));
    return Replies.page(log.list(filter, ApiRequests.paging(limit, token)));
  }

  private static AuditKind kind(String text) {
    return Arrays.stream(AuditKind.values())
        .filter(kind -> Replies.word(kind).equals(text))
        .findFirst()
        .orElseThrow(
            () -> CatalogException.invalid("kind must be %s, not '%s'".formatted(KINDS, text)));
  }

  private static @Nullable Instant time(String name, @Nullable String text) {
    if (text == null) {
      return null;
    }
    try {
      return Instant.ofEpochMilli(OffsetDateTime.parse(text).toInstant().toEpochMilli());
    } catch (DateTimeParseException | ArithmeticException e) {
      throw CatalogException.invalid(
          "%s must be a time such as 2026-12-25T06:00:00Z, not '%s'".formatted(name, text));
    }
  }
}
