package io.moraine.server.identity;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.moraine.client.api.PrincipalKind;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.server.records.Records;
import jakarta.inject.Singleton;
import java.util.Optional;

/**
 * Finds the principal of an OIDC user. A name belongs to the first account that comes with it,
 * since at many providers users can choose their own. It reads the database, so it blocks.
 */
@Singleton
final class Users {
  private static final int MAX_CACHED = 10_000;

  private record Known(String stamp, SignedIn signedIn) {}

  private final Records records;
  private final IdentityChanges changes;
  private final Cache<UserClaims, Known> cache =
      Caffeine.newBuilder().maximumSize(MAX_CACHED).executor(Runnable::run).build();

  Users(Records records, IdentityChanges changes) {
    this.records = records;
    this.changes = changes;
  }

  SignedIn authenticate(UserClaims user, Origin origin) {
    String stamp = changes.stamp();
    Known known = cache.getIfPresent(user);
    if (known == null || !known.stamp().equals(stamp)) {
      SignedIn signedIn =
          records
              .read(
                  () -> find(user).filter(row -> row.subject != null).map(row -> load(user)),
                  Optional.<SignedIn>empty())
              .orElseGet(() -> changes.apply(() -> enrol(user, origin)));
      known = new Known(stamp, signedIn);
      cache.put(user, known);
    }
    return known.signedIn();
  }

  private SignedIn enrol(UserClaims user, Origin origin) {
    PrincipalRow row =
        find(user)
            .orElseGet(
                () -> PrincipalRow.of(user.name(), PrincipalKind.USER, user.name(), origin.time()));
    if (row.subject == null) {
      row.subject = user.subject();
      row.persist();
      changes.record(
          new Origin(user.name(), origin.requestId(), origin.address(), origin.time()),
          "user.enrol",
          "%s is the provider's account %s".formatted(user.name(), user.subject()));
    }
    return load(user);
  }

  /** Throws if the name is someone else's. */
  private static Optional<PrincipalRow> find(UserClaims user) {
    Optional<PrincipalRow> found = PrincipalRow.like(user.name());
    found.ifPresent(
        row -> {
          if (row.kind != PrincipalKind.USER
              || !row.name.equals(user.name())
              || (row.subject != null && !row.subject.equals(user.subject()))) {
            throw new CatalogException(
                    ErrorCode.UNAUTHENTICATED,
                    "The name %s belongs to %s"
                        .formatted(
                            user.name(),
                            row.kind == PrincipalKind.USER
                                ? "another account"
                                : "a service principal"))
                .withHint(
                    "Have your name changed at the provider, or an administrator remove that"
                        + " principal.");
          }
        });
    return found;
  }

  private static SignedIn load(UserClaims user) {
    return SignedIn.load(user.name(), PrincipalKind.USER, user.groups());
  }
}
