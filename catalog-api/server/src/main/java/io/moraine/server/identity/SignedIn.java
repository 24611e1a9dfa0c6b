package io.moraine.server.identity;

import static java.util.Objects.requireNonNull;

import io.moraine.client.api.Identity;
import io.moraine.client.api.PrincipalKind;
import io.moraine.core.access.Access;
import io.moraine.server.http.Callers;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An authenticated principal, with all that it held when it was looked up.
 *
 * @param groups the roles that its OIDC token gave it
 * @param tokenId of the secret with which a service came
 */
record SignedIn(Identity identity, Access access, List<String> groups, @Nullable Long tokenId) {
  private static final String KEY = SignedIn.class.getName();

  /** Reads its roles and grants, inside a transaction. */
  static SignedIn load(String name, PrincipalKind kind, List<String> groups) {
    List<String> roles =
        Stream.concat(RoleRow.rolesOf(name).stream(), groups.stream()).distinct().sorted().toList();
    List<GrantRow> grants = GrantRow.heldBy(name, roles);
    Access access = new Access(name, grants.stream().map(GrantRow::grant).distinct().toList());
    return new SignedIn(
        new Identity(
            access.isAdministrator(),
            name,
            kind,
            roles,
            grants.stream().map(GrantRow::toReply).toList()),
        access,
        groups,
        null);
  }

  SignedIn byToken(long id) {
    return new SignedIn(identity, access, groups, id);
  }

  /** What it holds now, inside a transaction. */
  Access reload() {
    return load(name(), requireNonNull(identity.kind()), groups).access();
  }

  static Optional<SignedIn> of(RoutingContext http) {
    return Optional.ofNullable(http.get(KEY));
  }

  void attachTo(RoutingContext http) {
    http.put(KEY, this);
    Callers.admit(http, access);
  }

  String name() {
    return requireNonNull(access.principal());
  }
}
