package io.moraine.server.identity;

import static java.util.Objects.requireNonNull;

import io.moraine.client.api.Grant;
import io.moraine.client.api.GrantRequest;
import io.moraine.core.access.Privilege;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.revision.Glob;
import io.moraine.core.revision.Paging;
import io.moraine.server.records.Records;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Grants. Whoever has admin somewhere gives and revokes those that lie within it. */
@Singleton
public final class Grants {
  private static final int MAX_TEXT_CHARS = 4096;

  private final Records records;
  private final IdentityChanges changes;

  Grants(Records records, IdentityChanges changes) {
    this.records = records;
    this.changes = changes;
  }

  public static void requireSomeAdmin(Actor actor) {
    if (actor.access().grants().stream().noneMatch(grant -> grant.privilege() == Privilege.ADMIN)) {
      throw actor.access().denial("a grant of admin");
    }
  }

  public Grant give(Actor actor, GrantRequest request) {
    GrantRow wanted = rowOf(request, actor.origin());
    actor.access().require(adminOver(wanted));
    return changes.apply(
        actor,
        () -> {
          String principal = wanted.principal;
          List<GrantRow> held =
              principal == null
                  ? GrantRow.list("roleName", requireNonNull(wanted.roleName))
                  : GrantRow.list("principal", PrincipalRow.named(principal).name);
          return held.stream()
              .filter(row -> row.grant().equals(wanted.grant()))
              .findFirst()
              .orElseGet(
                  () -> {
                    GrantRow row = rowOf(request, actor.origin());
                    row.persist();
                    changes.record(
                        actor.origin(),
                        "grant.give",
                        "%s to %s".formatted(row.grant(), row.subject()));
                    return row;
                  })
              .toReply();
        });
  }

  private static GrantRow rowOf(GrantRequest request, Origin origin) {
    String role = request.role();
    if ((request.principal() == null) == (role == null)) {
      throw CatalogException.invalid("A grant is for either a principal or a role");
    }
    if (role != null) {
      Names.checkLine("A role's name", role);
    }
    String namespace = request.namespace();
    if (request.refs().length() > MAX_TEXT_CHARS
        || (namespace != null && namespace.length() > MAX_TEXT_CHARS)) {
      throw CatalogException.invalid(
          "A grant's refs and namespace have at most %d characters each".formatted(MAX_TEXT_CHARS));
    }
    // One spelling, so that ** is known for every ref.
    Glob refs = new Glob(request.refs().replaceAll("\\*+", "*"));
    if (!refs.canMatchRef()) {
      throw CatalogException.invalid("No ref can match '%s'".formatted(request.refs()))
          .withHint("Give a name, or a pattern such as 'etl/*'. '*' is every ref.");
    }
    if (namespace != null && namespace.contains("*") && !namespace.contains("`")) {
      throw CatalogException.invalid("A grant's namespace is a name, not a pattern: " + namespace)
          .withHint(
              "A grant holds at any depth below its namespace, and without one in the whole"
                  + " catalog.");
    }
    var grant =
        new io.moraine.core.access.Grant(
            Privilege.valueOf(request.privilege().name()),
            refs,
            namespace == null ? Name.TOP : Name.parse(namespace));
    GrantRow row = GrantRow.of(grant, origin.author(), origin.time());
    row.principal = request.principal();
    row.roleName = role;
    return row;
  }

  /** The actor's own and those that it may revoke, the oldest first. */
  public Paging.Result<Grant> list(
      Actor actor, @Nullable String principal, @Nullable String role, Paging paging) {
    long from = paging.position(Decoder::number).orElse(0L);
    List<String> ownRoles = actor.signedIn().identity().roles();
    Stream<GrantRow> rows =
        records
            .<List<GrantRow>>read(() -> GrantRow.list("id >= ?1 order by id", from), List.of())
            .stream()
            .filter(row -> principal == null || principal.equals(row.principal))
            .filter(row -> role == null || role.equals(row.roleName))
            .filter(
                row ->
                    actor.name().equals(row.principal)
                        || (row.roleName != null && ownRoles.contains(row.roleName))
                        || actor.access().holds(adminOver(row)));
    return paging.take(rows, row -> new Encoder().number(row.id)).map(GrantRow::toReply);
  }

  public Grant revoke(Actor actor, long id) {
    requireSomeAdmin(actor);
    return changes.applyRemoval(
        actor,
        () -> {
          GrantRow row =
              GrantRow.<GrantRow>findByIdOptional(id)
                  .orElseThrow(
                      () ->
                          new CatalogException(ErrorCode.GRANT_NOT_FOUND, "There is no grant " + id)
                              .withHint("`moraine grant list` shows the ids."));
          if (!actor.access().holds(adminOver(row))) {
            // Its refs and namespace are not the actor's to know.
            throw actor.access().denial("a grant of admin that includes grant " + id);
          }
          row.delete();
          changes.record(
              actor.origin(), "grant.revoke", "%s from %s".formatted(row.grant(), row.subject()));
          return row.toReply();
        });
  }

  private static io.moraine.core.access.Grant adminOver(GrantRow row) {
    var grant = row.grant();
    return new io.moraine.core.access.Grant(Privilege.ADMIN, grant.refs(), grant.namespace());
  }
}
