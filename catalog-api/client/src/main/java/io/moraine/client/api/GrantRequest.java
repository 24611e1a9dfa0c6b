package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * Gives a grant to either a principal or a role.
 *
 * @param refs a name, or a glob in which {@code *} matches anything
 * @param namespace dotted; the whole catalog when absent
 */
public record GrantRequest(
    @Nullable String principal,
    @Nullable String role,
    Privilege privilege,
    String refs,
    @Nullable String namespace) {
  public static GrantRequest toPrincipal(String principal, Privilege privilege, String refs) {
    return new GrantRequest(principal, null, privilege, refs, null);
  }

  public static GrantRequest toRole(String role, Privilege privilege, String refs) {
    return new GrantRequest(null, role, privilege, refs, null);
  }

  public GrantRequest in(@Nullable String onlyNamespace) {
    return new GrantRequest(principal, role, privilege, refs, onlyNamespace);
  }
}
