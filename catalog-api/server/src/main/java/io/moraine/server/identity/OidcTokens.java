package io.moraine.server.identity;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.server.startup.ServerSettings;
import io.quarkus.oidc.AccessTokenCredential;
import io.quarkus.oidc.TenantIdentityProvider;
import io.quarkus.security.AuthenticationFailedException;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jose4j.jwt.consumer.ErrorCodes;
import org.jose4j.jwt.consumer.InvalidJwtException;
import org.jose4j.lang.JoseException;
import org.jspecify.annotations.Nullable;

/** Has Quarkus OIDC verify the provider's tokens. It does not block. */
@Singleton
final class OidcTokens {
  private static final Pattern JWT = Pattern.compile("eyJ[\\w-]+\\.eyJ[\\w-]+\\.[\\w-]+");
  private static final int MAX_CACHED = 10_000;
  private static final int MAX_CAUSES = 20;

  /** How long a token outlives the key that signed it, once Quarkus has dropped that. */
  private static final Duration CACHED_FOR = Duration.ofMinutes(1);

  private record Verified(UserClaims user, Instant until) {}

  private final @Nullable OidcSettings settings;
  private final Instance<TenantIdentityProvider> provider;

  /** By the hash of the token. */
  private final Cache<String, Verified> cache =
      Caffeine.newBuilder()
          .maximumSize(MAX_CACHED)
          .expireAfterWrite(CACHED_FOR)
          .executor(Runnable::run)
          .build();

  OidcTokens(ServerSettings settings, Instance<TenantIdentityProvider> provider) {
    this.settings = settings.auth().oidc();
    this.provider = provider;
  }

  boolean isOne(String token) {
    return settings != null && JWT.matcher(token).matches();
  }

  Future<UserClaims> verify(String token, Context context) {
    String key = HexFormat.of().formatHex(Secrets.proofOf(token));
    Verified known = cache.getIfPresent(key);
    if (known != null && Instant.now().isBefore(known.until())) {
      return Future.succeededFuture(known.user());
    }
    Optional<JsonObject> claims = claimsOf(token);
    if (claims.isEmpty()) {
      return Future.failedFuture(Authenticator.refusal("The OIDC token is malformed"));
    }
    var verified =
        Uni.createFrom()
            .deferred(() -> provider.get().authenticate(new AccessTokenCredential(token)))
            .subscribeAsCompletionStage();
    return Future.fromCompletionStage(verified, context)
        .recover(failure -> Future.failedFuture(explain(failure)))
        .map(
            identity -> {
              UserClaims user = UserClaims.of(claims.get(), requireNonNull(settings));
              cache.put(
                  key, new Verified(user, Instant.ofEpochSecond(claims.get().getLong("exp"))));
              return user;
            });
  }

  /** Not to be believed until the token is verified. */
  private static Optional<JsonObject> claimsOf(String token) {
    try {
      String[] parts = token.split("\\.", -1);
      var header = new JsonObject(Buffer.buffer(Base64.getUrlDecoder().decode(parts[0])));
      var claims = new JsonObject(Buffer.buffer(Base64.getUrlDecoder().decode(parts[1])));
      return header.getValue("alg") instanceof String && claims.getValue("exp") instanceof Number
          ? Optional.of(claims)
          : Optional.empty();
    } catch (IllegalArgumentException | DecodeException e) {
      return Optional.empty();
    }
  }

  /** The library's messages may quote the token, so none is passed on. */
  private CatalogException explain(Throwable failure) {
    OidcSettings oidc = requireNonNull(settings);
    List<Throwable> causes =
        Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES).toList();
    for (Throwable cause : causes) {
      if (cause instanceof InvalidJwtException invalid) {
        if (invalid.hasExpired()) {
          return Authenticator.refusal("The OIDC token has expired");
        }
        if (invalid.hasErrorCode(ErrorCodes.AUDIENCE_INVALID)
            || invalid.hasErrorCode(ErrorCodes.AUDIENCE_MISSING)) {
          return Authenticator.refusal("The OIDC token is not for the audience " + oidc.audience());
        }
        return Authenticator.refusal("The OIDC token was not issued by " + oidc.issuer());
      }
    }
    Throwable root = causes.get(causes.size() - 1);
    if (root instanceof AuthenticationFailedException || root instanceof JoseException) {
      return Authenticator.refusal(
          "The OIDC token is not a valid access token of " + oidc.issuer());
    }
    // Nothing was learnt about the token, and a 401 would have its holder throw it away.
    return new CatalogException(
        ErrorCode.STORAGE_FAILURE,
        "Cannot get the keys of the OIDC provider %s: %s"
            .formatted(oidc.issuer(), Secrets.hiddenIn(root.toString())));
  }
}
