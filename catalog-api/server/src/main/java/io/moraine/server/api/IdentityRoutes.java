package io.moraine.server.api;

import io.moraine.client.api.Grant;
import io.moraine.client.api.GrantRequest;
import io.moraine.client.api.Identity;
import io.moraine.client.api.Page;
import io.moraine.client.api.Principal;
import io.moraine.client.api.PrincipalRequest;
import io.moraine.client.api.Role;
import io.moraine.client.api.RoleAssignment;
import io.moraine.client.api.SignIn;
import io.moraine.client.api.Token;
import io.moraine.client.api.TokenRequest;
import io.moraine.core.error.CatalogException;
import io.moraine.server.identity.Actor;
import io.moraine.server.identity.AuthSettings;
import io.moraine.server.identity.Grants;
import io.moraine.server.identity.Principals;
import io.moraine.server.identity.Tokens;
import io.moraine.server.startup.ServerSettings;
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

/** Who the caller is, and the principals, roles, tokens and grants. */
@Path("/api/v1")
@Tag(name = "Identity")
public final class IdentityRoutes {
  private final AuthSettings settings;
  private final Principals principals;
  private final Tokens tokens;
  private final Grants grants;
  private final ApiRequests requests;

  IdentityRoutes(
      ServerSettings settings,
      Principals principals,
      Tokens tokens,
      Grants grants,
      ApiRequests requests) {
    this.settings = settings.auth();
    this.principals = principals;
    this.tokens = tokens;
    this.grants = grants;
    this.requests = requests;
  }

  @GET
  @Path("/sign-in")
  @Operation(summary = "Tell how to sign in. It needs no token")
  public SignIn getSignIn() {
    return settings.signIn();
  }

  @GET
  @Path("/identity")
  @Operation(summary = "Tell who the caller is, with its roles and grants")
  public Identity getIdentity(@Context RoutingContext http) {
    return Actor.identityOf(http);
  }

  @GET
  @Path("/principals")
  @Operation(summary = "List principals, in the order of names")
  public Page<Principal> listPrincipals(
      @Context RoutingContext http,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    Actor.administrator(http);
    return Replies.page(principals.list(ApiRequests.paging(limit, token)));
  }

  @POST
  @Path("/principals")
  @Operation(summary = "Create a principal, which has no token and no grant")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = PrincipalRequest.class)))
  public Principal createPrincipal(@Context RoutingContext http, InputStream body) {
    return principals.create(
        Actor.administrator(http), requests.read(http, body, PrincipalRequest.class));
  }

  @DELETE
  @Path("/principals")
  @Operation(summary = "Remove a principal with its tokens, roles and grants")
  public Principal removePrincipal(
      @Context RoutingContext http, @QueryParam("principal") @Nullable String principal) {
    return principals.remove(
        Actor.administrator(http), ApiRequests.required("principal", principal));
  }

  @GET
  @Path("/roles")
  @Operation(summary = "List the roles that have a grant or a member, in the order of names")
  public Page<Role> listRoles(
      @Context RoutingContext http,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    Actor.administrator(http);
    return Replies.page(principals.roles(ApiRequests.paging(limit, token)));
  }

  @POST
  @Path("/role-assignments")
  @Operation(summary = "Give a principal a role")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = RoleAssignment.class)))
  public Principal assignRole(@Context RoutingContext http, InputStream body) {
    return principals.assign(
        Actor.administrator(http), requests.read(http, body, RoleAssignment.class));
  }

  @DELETE
  @Path("/role-assignments")
  @Operation(summary = "Take a role from a principal")
  public Principal unassignRole(
      @Context RoutingContext http,
      @QueryParam("principal") @Nullable String principal,
      @QueryParam("role") @Nullable String role) {
    return principals.unassign(
        Actor.administrator(http),
        new RoleAssignment(
            ApiRequests.required("principal", principal), ApiRequests.required("role", role)));
  }

  @GET
  @Path("/tokens")
  @Operation(
      summary = "List tokens without their secrets: all for an administrator, else the caller's")
  public Page<Token> listTokens(
      @Context RoutingContext http,
      @QueryParam("principal") @Nullable String principal,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    return Replies.page(tokens.list(Actor.of(http), principal, ApiRequests.paging(limit, token)));
  }

  @POST
  @Path("/tokens")
  @Operation(summary = "Create a token. Only this reply has its secret")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = TokenRequest.class)))
  public Token createToken(@Context RoutingContext http, InputStream body) {
    http.response().putHeader("Cache-Control", "no-store");
    return tokens.create(Actor.administrator(http), requests.read(http, body, TokenRequest.class));
  }

  @DELETE
  @Path("/tokens")
  @Operation(summary = "Revoke a token, and the access tokens made from it")
  public Token revokeToken(@Context RoutingContext http, @QueryParam("id") @Nullable String id) {
    return tokens.revoke(Actor.of(http), number(id));
  }

  @GET
  @Path("/grants")
  @Operation(
      summary = "List the caller's own grants and those that it may revoke, the oldest first")
  public Page<Grant> listGrants(
      @Context RoutingContext http,
      @QueryParam("principal") @Nullable String principal,
      @QueryParam("role") @Nullable String role,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    return Replies.page(
        grants.list(Actor.of(http), principal, role, ApiRequests.paging(limit, token)));
  }

  @POST
  @Path("/grants")
  @Operation(summary = "Give a grant to a principal or a role")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = GrantRequest.class)))
  public Grant giveGrant(@Context RoutingContext http, InputStream body) {
    Actor actor = Actor.of(http);
    Grants.requireSomeAdmin(actor);
    return grants.give(actor, requests.read(http, body, GrantRequest.class));
  }

  @DELETE
  @Path("/grants")
  @Operation(summary = "Revoke a grant")
  public Grant revokeGrant(@Context RoutingContext http, @QueryParam("id") @Nullable String id) {
    return grants.revoke(Actor.of(http), number(id));
  }

  /** The text is not repeated, as it may be a token's secret in place of its id. */
  private static long number(@Nullable String id) {
    String text = ApiRequests.required("id", id);
    if (!text.matches("[0-9]{1,18}")) {
      throw CatalogException.invalid("id must be a number, as in the list");
    }
    return Long.parseLong(text);
  }
}
