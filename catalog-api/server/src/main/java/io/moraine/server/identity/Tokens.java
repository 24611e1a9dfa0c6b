package io.moraine.server.identity;

import static java.util.Objects.requireNonNullElse;

import io.moraine.client.api.PrincipalKind;
import io.moraine.client.api.Token;
import io.moraine.client.api.TokenRequest;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.policy.Durations;
import io.moraine.core.revision.Paging;
import io.moraine.server.records.Records;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.quarkus.hibernate.orm.panache.PanacheQuery;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Service principals' tokens. */
@Singleton
public final class Tokens {
  private static final String DEFAULT_LIFETIME = "90d";

  /** For so long an expired token is listed, and is told that it has expired. */
  private static final Duration KEPT_AFTER_EXPIRY = Duration.ofDays(30);

  private final Records records;
  private final IdentityChanges changes;

  Tokens(Records records, IdentityChanges changes) {
    this.records = records;
    this.changes = changes;
  }

  public Token create(Actor actor, TokenRequest request) {
    actor.access().requireAdministrator();
    Instant now = actor.origin().time();
    Long expiresMillis =
        expiresMillis(requireNonNullElse(request.expiresIn(), DEFAULT_LIFETIME), now);
    String description = request.description();
    if (description != null) {
      Names.checkLine("A description", description);
    }
    String secret = Secrets.create();
    return changes.apply(
        actor,
        () -> {
          PrincipalRow principal = PrincipalRow.named(request.principal());
          if (principal.kind != PrincipalKind.SERVICE) {
            throw CatalogException.invalid(
                    "%s is a user, and signs in through the OIDC provider"
                        .formatted(principal.name))
                .withHint(
                    "A token would outlast the user's account. Create a service principal for it.");
          }
          TokenRow.delete("expiresMillis < ?1", now.minus(KEPT_AFTER_EXPIRY).toEpochMilli());
          TokenRow row = TokenRow.of(principal.name, secret, actor.name(), now);
          row.description = description;
          row.expiresMillis = expiresMillis;
          row.persist();
          changes.record(
              actor.origin(),
              "token.create",
              "token %d of %s, which expires %s"
                  .formatted(row.id, row.principal, Objects.toString(row.expiresAt(), "never")));
          return row.toToken(secret);
        });
  }

  private static @Nullable Long expiresMillis(String lifetime, Instant now) {
    if (lifetime.equals("never")) {
      return null;
    }
    Duration duration = Durations.parse("expiresIn", lifetime);
    if (duration.isZero()) {
      throw CatalogException.invalid("expiresIn must be longer than 0, or never");
    }
    return now.plus(duration).toEpochMilli();
  }

  /** The oldest first. Without a principal: all for an administrator, else the actor's own. */
  public Paging.Result<Token> list(Actor actor, @Nullable String principal, Paging paging) {
    if (principal != null && !principal.equals(actor.name())) {
      actor.access().requireAdministrator();
    }
    String owner = actor.access().isAdministrator() ? principal : actor.name();
    long from = paging.position(Decoder::number).orElse(0L);
    List<TokenRow> rows =
        records.read(
            () -> {
              PanacheQuery<TokenRow> query =
                  owner == null
                      ? TokenRow.find("id >= ?1 order by id", from)
                      : TokenRow.find(
                          "id >= ?1 and principal = ?2 order by id",
                          from,
                          PrincipalRow.named(owner).name);
              return query.range(0, paging.limit()).list();
            },
            List.of());
    return paging
        .take(rows.stream(), row -> new Encoder().number(row.id))
        .map(row -> row.toToken(null));
  }

  public Token revoke(Actor actor, long id) {
    // Before the change, for which every other one would have to wait.
    if (records.read(() -> TokenRow.count("id = ?1 and principal = ?2", id, actor.name()), 0L)
        == 0) {
      actor.access().requireAdministrator();
    }
    return changes.applyRemoval(
        actor,
        () -> {
          TokenRow row =
              TokenRow.<TokenRow>findByIdOptional(id)
                  .orElseThrow(
                      () ->
                          new CatalogException(ErrorCode.TOKEN_NOT_FOUND, "There is no token " + id)
                              .withHint("`moraine token list` shows the ids."));
          row.delete();
          changes.record(
              actor.origin(), "token.revoke", "token %d of %s".formatted(id, row.principal));
          return row.toToken(null);
        });
  }
}
