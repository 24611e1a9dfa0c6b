package io.moraine.server.api;

import io.moraine.client.api.Page;
import io.moraine.client.api.Webhook;
import io.moraine.client.api.WebhookDelivery;
import io.moraine.client.api.WebhookRequest;
import io.moraine.server.http.Callers;
import io.moraine.server.identity.AuditHook;
import io.moraine.server.webhook.Webhooks;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import java.io.InputStream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** Webhooks, and what they were sent. */
@Path("/api/v1")
@Tag(name = "Webhooks")
public final class WebhookRoutes {
  private final Webhooks webhooks;
  private final ApiRequests requests;
  private final AuditHook audit;

  WebhookRoutes(Webhooks webhooks, ApiRequests requests, AuditHook audit) {
    this.audit = audit;
    this.webhooks = webhooks;
    this.requests = requests;
  }

  @GET
  @Path("/webhooks")
  @Operation(summary = "List webhooks without their secrets, in the order of names")
  public Page<Webhook> listWebhooks(
      @Context RoutingContext http,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    Callers.accessOf(http).requireAdministrator();
    return Replies.page(webhooks.list(ApiRequests.paging(limit, token)));
  }

  @POST
  @Path("/webhooks")
  @Operation(summary = "Add a webhook. Only this reply has its secret")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = WebhookRequest.class)))
  public Webhook addWebhook(@Context RoutingContext http, InputStream body) {
    Callers.accessOf(http).requireAdministrator();
    WebhookRequest request = requests.read(http, body, WebhookRequest.class);
    return audit.administer(
        http,
        "webhook.add",
        () -> webhooks.add(request, Callers.of(http).name()),
        added -> "the webhook " + added.name());
  }

  @DELETE
  @Path("/webhooks")
  @Operation(summary = "Remove a webhook, and return it as it last stood")
  public Webhook removeWebhook(
      @Context RoutingContext http, @QueryParam("webhook") @Nullable String name) {
    Callers.accessOf(http).requireAdministrator();
    return audit.administer(
        http,
        "webhook.remove",
        () -> webhooks.remove(ApiRequests.required("webhook", name)),
        removed -> "the webhook " + removed.name());
  }

  @GET
  @Path("/webhook-deliveries")
  @Operation(summary = "List the events that a webhook was sent, the latest attempt first")
  public Page<WebhookDelivery> listWebhookDeliveries(
      @Context RoutingContext http,
      @QueryParam("webhook") @Nullable String name,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    Callers.accessOf(http).requireAdministrator();
    return Replies.page(
        webhooks.deliveries(
            ApiRequests.required("webhook", name), ApiRequests.paging(limit, token)));
  }
}
