package io.moraine.server.identity;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.moraine.client.api.PrincipalKind;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.server.records.Records;
import io.moraine.server.startup.ServerSettings;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** Finds the principal of one of Moraine's own tokens. It reads the database, so it blocks. */
@Singleton
final class Authenticator {
  private static final int MAX_CACHED = 10_000;

  /**
   * A token that was accepted.
   *
   * @param stamp read before all else, so the rest is at least as new
   * @param until the end of the text that was shown, which for an access token comes before its
   *     secret's
   */
  private record Known(
      String stamp,
      SignedIn signedIn,
      long tokenId,
      String sealingKey,
      String proof,
      Instant secretUntil,
      Instant until) {
    @Override
    public String toString() {
      return "Known[token %d]".formatted(tokenId);
    }
  }

  /** An access token and whose it is. */
  record Issued(String principal, AccessToken token, Duration lifetime) {}

  private final Records records;
  private final IdentityChanges changes;
  private final Duration accessTokenLifetime;

  /** By the hash of the text that was shown. */
  private final Cache<String, Known> cache =
      Caffeine.newBuilder().maximumSize(MAX_CACHED).executor(Runnable::run).build();

  Authenticator(Records records, IdentityChanges changes, ServerSettings settings) {
    this.records = records;
    this.changes = changes;
    accessTokenLifetime = settings.auth().accessTokenLifetime();
  }

  /** Takes a secret or an access token, or throws {@code UNAUTHENTICATED}. */
  SignedIn authenticate(String token) {
    return check(token, Instant.now()).signedIn();
  }

  /** Answers without blocking, if the token is known and nothing can have changed since. */
  Optional<SignedIn> recall(String token) {
    return changes
        .ownStamp()
        .flatMap(
            stamp ->
                Optional.ofNullable(cache.getIfPresent(keyOf(token)))
                    .filter(known -> known.stamp().equals(stamp)))
        .filter(known -> Instant.now().isBefore(known.until()))
        .map(Known::signedIn);
  }

  /** Trades a secret or a live access token for a new access token. */
  Issued exchange(String token) {
    Instant now = Instant.now();
    Known known = check(token, now);
    Instant until = earlier(now.plus(accessTokenLifetime), known.secretUntil());
    return new Issued(
        known.signedIn().name(),
        AccessToken.seal(
            known.tokenId(), known.sealingKey(), new AccessToken.Contents(known.proof(), until)),
        Duration.between(now, until));
  }

  private Known check(String token, Instant now) {
    String stamp = changes.stamp();
    String key = keyOf(token);
    Known known = cache.getIfPresent(key);
    if (known == null || !known.stamp().equals(stamp)) {
      known =
          records
              .read(() -> load(token, stamp), Optional.<Known>empty())
              .orElseThrow(
                  () ->
                      refusal(
                          "The token is not valid: it is mistyped, revoked or from another"
                              + " catalog"));
      cache.put(key, known);
    }
    if (!now.isBefore(known.until())) {
      throw refusal(
          "The token of %s expired at %s"
              .formatted(known.signedIn().name(), known.until().truncatedTo(ChronoUnit.SECONDS)));
    }
    return known;
  }

  private static Optional<Known> load(String token, String stamp) {
    Optional<AccessToken> access = AccessToken.parse(token);
    if (access.isEmpty()) {
      byte[] proof = Secrets.proofOf(token);
      return TokenRow.withProof(proof)
          .map(
              row ->
                  known(
                      stamp,
                      row,
                      new AccessToken.Contents(HexFormat.of().formatHex(proof), Instant.MAX)));
    }
    return TokenRow.<TokenRow>findByIdOptional(access.get().tokenId())
        .flatMap(
            row ->
                access
                    .get()
                    .open(row.sealingKey)
                    .filter(
                        contents ->
                            Secrets.verifierOf(HexFormat.of().parseHex(contents.proof()))
                                .equals(row.verifier))
                    .map(contents -> known(stamp, row, contents)));
  }

  private static Known known(String stamp, TokenRow row, AccessToken.Contents shown) {
    Instant secretUntil = requireNonNullElse(row.expiresAt(), Instant.MAX);
    return new Known(
        stamp,
        SignedIn.load(row.principal, PrincipalKind.SERVICE, List.of()).byToken(row.id),
        row.id,
        row.sealingKey,
        shown.proof(),
        secretUntil,
        earlier(shown.expiresAt(), secretUntil));
  }

  private static String keyOf(String token) {
    return HexFormat.of().formatHex(Secrets.proofOf(token));
  }

  private static Instant earlier(Instant one, Instant other) {
    return one.isBefore(other) ? one : other;
  }

  static CatalogException refusal(String message) {
    return new CatalogException(ErrorCode.UNAUTHENTICATED, message)
        .withHint(
            "Sign in with `moraine login`, or give a valid token: MORAINE_TOKEN, or an engine's"
                + " token or credential.");
  }
}
