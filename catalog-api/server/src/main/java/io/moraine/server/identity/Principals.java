package io.moraine.server.identity;

import static java.util.Objects.requireNonNullElse;

import io.moraine.client.api.Principal;
import io.moraine.client.api.PrincipalKind;
import io.moraine.client.api.PrincipalRequest;
import io.moraine.client.api.Role;
import io.moraine.client.api.RoleAssignment;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.revision.Paging;
import io.moraine.server.records.Records;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Principals and their roles. The routes let only administrators here. */
@Singleton
public final class Principals {
  private final Records records;
  private final IdentityChanges changes;

  Principals(Records records, IdentityChanges changes) {
    this.records = records;
    this.changes = changes;
  }

  public Principal create(Actor actor, PrincipalRequest request) {
    PrincipalKind kind = requireNonNullElse(request.kind(), PrincipalKind.SERVICE);
    Names.checkPrincipal(request.name(), kind);
    return changes.apply(
        actor,
        () -> {
          PrincipalRow.like(request.name())
              .ifPresent(
                  taken -> {
                    throw new CatalogException(
                        ErrorCode.NAME_TAKEN, "There is already a principal " + taken.name);
                  });
          PrincipalRow row =
              PrincipalRow.of(request.name(), kind, actor.name(), actor.origin().time());
          row.persist();
          changes.record(
              actor.origin(),
              "principal.create",
              "the %s %s".formatted(kind.name().toLowerCase(Locale.ROOT), row.name));
          return row.toPrincipal();
        });
  }

  /** In the order of names. */
  public Paging.Result<Principal> list(Paging paging) {
    String from = paging.position(Decoder::text).orElse("");
    if (!from.isEmpty() && !Names.isLine(from)) {
      throw Paging.invalidToken();
    }
    List<Principal> principals =
        records.read(
            () ->
                PrincipalRow.<PrincipalRow>find("name >= ?1 order by name", from)
                    .range(0, paging.limit())
                    .list()
                    .stream()
                    .map(PrincipalRow::toPrincipal)
                    .toList(),
            List.of());
    return paging.take(principals.stream(), principal -> new Encoder().text(principal.name()));
  }

  public Principal remove(Actor actor, String name) {
    return changes.applyRemoval(
        actor,
        () -> {
          PrincipalRow row = PrincipalRow.named(name);
          Principal removed = row.toPrincipal();
          row.delete();
          changes.record(actor.origin(), "principal.remove", name);
          return removed;
        });
  }

  public Principal assign(Actor actor, RoleAssignment assignment) {
    Names.checkLine("A role's name", assignment.role());
    return changes.apply(
        actor,
        () -> {
          PrincipalRow row = PrincipalRow.named(assignment.principal());
          if (!RoleRow.rolesOf(row.name).contains(assignment.role())) {
            RoleRow.of(row.name, assignment.role()).persist();
            changes.record(
                actor.origin(), "role.assign", "%s to %s".formatted(assignment.role(), row.name));
          }
          return row.toPrincipal();
        });
  }

  public Principal unassign(Actor actor, RoleAssignment assignment) {
    Names.checkLine("A role's name", assignment.role());
    return changes.applyRemoval(
        actor,
        () -> {
          PrincipalRow row = PrincipalRow.named(assignment.principal());
          if (RoleRow.delete("principal = ?1 and roleName = ?2", row.name, assignment.role())
              == 0) {
            throw CatalogException.invalid(
                    "%s was not given the role %s".formatted(row.name, assignment.role()))
                .withHint("A role that comes from a group ends at the OIDC provider.");
          }
          changes.record(
              actor.origin(), "role.unassign", "%s from %s".formatted(assignment.role(), row.name));
          return row.toPrincipal();
        });
  }

  /** In the order of names. */
  public Paging.Result<Role> roles(Paging paging) {
    String from = paging.position(Decoder::text).orElse("");
    Stream<Role> roles =
        records.<List<Role>>read(Principals::allRoles, List.of()).stream()
            .filter(role -> role.name().compareTo(from) >= 0);
    return paging.take(roles, role -> new Encoder().text(role.name()));
  }

  private static List<Role> allRoles() {
    Map<String, List<String>> members = new TreeMap<>();
    GrantRow.getEntityManager()
        .createQuery(
            "select distinct roleName from GrantRow where roleName is not null", String.class)
        .getResultList()
        .forEach(role -> members.put(role, new ArrayList<>()));
    RoleRow.<RoleRow>list("order by principal")
        .forEach(
            row ->
                members
                    .computeIfAbsent(row.roleName, role -> new ArrayList<>())
                    .add(row.principal));
    return members.entrySet().stream()
        .map(role -> new Role(role.getKey(), role.getValue()))
        .toList();
  }
}
