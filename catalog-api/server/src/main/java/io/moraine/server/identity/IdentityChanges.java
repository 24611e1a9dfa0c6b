package io.moraine.server.identity;

import static java.util.Objects.requireNonNull;

import io.moraine.client.api.AuditKind;
import io.moraine.client.api.PrincipalKind;
import io.moraine.core.access.Access;
import io.moraine.core.access.Privilege;
import io.moraine.core.error.CatalogException;
import io.moraine.server.records.Cluster;
import io.moraine.server.records.Database;
import io.moraine.server.records.Records;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import javax.sql.DataSource;

/**
 * The one way to change principals, tokens, roles and grants. Changes take turns across all
 * servers, and each leaves a new stamp, by which a server knows that what it has cached is old.
 */
@Singleton
final class IdentityChanges {
  private final Records records;
  private final Database database;
  private final DataSource pool;
  private final AuditLog audit;
  private final boolean isShared;

  /** Stands in for the stored stamp while no other server can make a change. */
  private volatile String ownStamp = "";

  IdentityChanges(
      Records records, Database database, DataSource pool, AuditLog audit, Cluster cluster) {
    this.records = records;
    this.database = database;
    this.pool = pool;
    this.audit = audit;
    isShared = cluster.isShared();
  }

  /** The stamp, if it can be had without the database. */
  Optional<String> ownStamp() {
    return isShared ? Optional.empty() : Optional.of(ownStamp);
  }

  String stamp() {
    return ownStamp().orElseGet(this::storedStamp);
  }

  /** In a cluster every request reads this, so it does without Hibernate and a transaction. */
  private String storedStamp() {
    try (Connection connection = pool.getConnection();
        PreparedStatement query =
            connection.prepareStatement("select stamp from identity_stamp where id = 1");
        ResultSet row = query.executeQuery()) {
      return row.next() ? row.getString(1) : "";
    } catch (SQLException e) {
      throw database.failure(e);
    }
  }

  <T> T apply(Supplier<T> change) {
    AtomicReference<T> result = new AtomicReference<>();
    String stamp = UUID.randomUUID().toString();
    try {
      records.write(
          () -> {
            var entities = PrincipalRow.getEntityManager();
            entities
                .createNativeQuery(
                    "insert into identity_stamp values (1, '') on conflict do nothing")
                .executeUpdate();
            entities
                .createNativeQuery("update identity_stamp set stamp = ?1 where id = 1")
                .setParameter(1, stamp)
                .executeUpdate();
            result.set(change.get());
          });
    } finally {
      // Also after a failure, which may have come after the commit.
      ownStamp = stamp;
    }
    return requireNonNull(result.get());
  }

  /** A request's body can be held back until long after its sender was let in. */
  <T> T apply(Actor actor, Supplier<T> change) {
    return apply(
        () -> {
          Long tokenId = actor.signedIn().tokenId();
          if (PrincipalRow.count("name", actor.name()) == 0
              || (tokenId != null && TokenRow.count("id", tokenId) == 0)) {
            throw Authenticator.refusal("The token was revoked while the request was under way");
          }
          Access now = actor.signedIn().reload();
          actor.access().grants().stream()
              .filter(grant -> grant.privilege() == Privilege.ADMIN)
              .forEach(now::require);
          return change.get();
        });
  }

  /** Applies a change that takes something away, unless it leaves nobody to undo it. */
  <T> T applyRemoval(Actor actor, Supplier<T> change) {
    return apply(
        actor,
        () -> {
          boolean hadAdministrator = hasAdministrator(actor);
          T result = change.get();
          PrincipalRow.getEntityManager().flush();
          if (hadAdministrator && !hasAdministrator(actor)) {
            throw CatalogException.invalid("That would leave no administrator who can sign in")
                .withHint(
                    "First give another principal admin on every ref, and a token. Nothing was"
                        + " changed.");
          }
          return result;
        });
  }

  /** Records a change in its own transaction, so that there is none without the other. */
  void record(Origin origin, String action, String detail) {
    audit.persist(List.of(AuditRow.of(AuditKind.ADMINISTRATION, origin, action, detail)));
  }

  /** Whether a group has members is the provider's secret, so of users only the actor counts. */
  private static boolean hasAdministrator(Actor actor) {
    if (actor.signedIn().identity().kind() == PrincipalKind.USER
        && actor.signedIn().reload().isAdministrator()) {
      return true;
    }
    return TokenRow.count(
            """
            from TokenRow t where (t.expiresMillis is null or t.expiresMillis > ?1) and exists (
              select 1 from GrantRow g where g.privilege = ?2 and g.refs = '*' and g.namespace is null
                and (g.principal = t.principal
                  or g.roleName in (select r.roleName from RoleRow r where r.principal = t.principal)))
            """,
            actor.origin().time().toEpochMilli(),
            Privilege.ADMIN)
        > 0;
  }
}
