package io.moraine.client;

import com.fasterxml.jackson.core.type.TypeReference;
import io.moraine.client.api.AuditEvent;
import io.moraine.client.api.AuditFilter;
import io.moraine.client.api.AuditKind;
import io.moraine.client.api.Grant;
import io.moraine.client.api.GrantRequest;
import io.moraine.client.api.Identity;
import io.moraine.client.api.Page;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.Principal;
import io.moraine.client.api.PrincipalKind;
import io.moraine.client.api.PrincipalRequest;
import io.moraine.client.api.Role;
import io.moraine.client.api.RoleAssignment;
import io.moraine.client.api.SignIn;
import io.moraine.client.api.Token;
import io.moraine.client.api.TokenRequest;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Principals, tokens, roles, grants and the audit log. {@link MoraineClient#access} gives one. */
public final class AccessClient {
  private final Transport transport;

  AccessClient(Transport transport) {
    this.transport = transport;
  }

  /** It needs no token. */
  public SignIn signIn() {
    return transport.get(new Query("sign-in"), new TypeReference<>() {});
  }

  public Identity identity() {
    return transport.get(new Query("identity"), new TypeReference<>() {});
  }

  /** Creates a service principal, which has no token and no grant. */
  public Principal createPrincipal(String name) {
    return createPrincipal(name, PrincipalKind.SERVICE);
  }

  public Principal createPrincipal(String name, PrincipalKind kind) {
    return transport.post("principals", new PrincipalRequest(name, kind), new TypeReference<>() {});
  }

  /** In the order of names. */
  public Page<Principal> principals(PageRequest page) {
    return transport.get(new Query("principals").with(page), new TypeReference<>() {});
  }

  /** Removes a principal with its tokens, roles and grants, and returns it as it last stood. */
  public Principal removePrincipal(String name) {
    return transport.delete(
        new Query("principals").with("principal", name), new TypeReference<>() {});
  }

  /** In the order of names. */
  public Page<Role> roles(PageRequest page) {
    return transport.get(new Query("roles").with(page), new TypeReference<>() {});
  }

  public Principal assignRole(String principal, String role) {
    return transport.post(
        "role-assignments", new RoleAssignment(principal, role), new TypeReference<>() {});
  }

  public Principal unassignRole(String principal, String role) {
    Query query = new Query("role-assignments").with("principal", principal).with("role", role);
    return transport.delete(query, new TypeReference<>() {});
  }

  /** Only this reply has the token's secret. */
  public Token createToken(TokenRequest request) {
    return transport.post("tokens", request, new TypeReference<>() {});
  }

  /** The oldest first. Without a principal: all tokens for an administrator, else the caller's. */
  public Page<Token> tokens(@Nullable String principal, PageRequest page) {
    return transport.get(
        new Query("tokens").with("principal", principal).with(page), new TypeReference<>() {});
  }

  /** Ends a token and the access tokens made from it, and returns it as it last stood. */
  public Token revokeToken(long id) {
    return transport.delete(new Query("tokens").with("id", id), new TypeReference<>() {});
  }

  /** Gives a grant. If the subject already has the same, that one is returned. */
  public Grant grant(GrantRequest request) {
    return transport.post("grants", request, new TypeReference<>() {});
  }

  /** The caller's own grants and those that it may revoke, the oldest first. */
  public Page<Grant> grants(@Nullable String principal, @Nullable String role, PageRequest page) {
    return transport.get(
        new Query("grants").with("principal", principal).with("role", role).with(page),
        new TypeReference<>() {});
  }

  public Grant revokeGrant(long id) {
    return transport.delete(new Query("grants").with("id", id), new TypeReference<>() {});
  }

  /** The newest first. */
  public Page<AuditEvent> auditLog(AuditFilter filter, PageRequest page) {
    AuditKind kind = filter.kind();
    Query query =
        new Query("audit-log")
            .with("kind", kind == null ? null : kind.name().toLowerCase(Locale.ROOT))
            .with("principal", filter.principal())
            .with("action", filter.action())
            .with("requestId", filter.requestId())
            .with("since", filter.since())
            .with("until", filter.until())
            .with(page);
    return transport.get(query, new TypeReference<>() {});
  }
}
