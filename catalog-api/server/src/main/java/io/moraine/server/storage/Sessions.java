package io.moraine.server.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.model.Credentials;

/** STS sessions. Only a caller whose rights were just checked gets here, cached or not. */
final class Sessions implements AutoCloseable {
  private static final int MAX_SESSIONS = 5000;
  private static final int MAX_NAME_CHARS = 64;
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final String role;
  private final Duration lifetime;
  private final boolean isAws;
  private final StsClient sts;
  private final Cache<Key, Credentials> cache;

  private record Key(String name, String policy) {}

  Sessions(StorageAccessSettings settings, S3Store store) {
    role = settings.role().orElseThrow();
    lifetime = settings.lifetime();
    isAws = store.endpoint().isEmpty();
    StsClientBuilder builder =
        StsClient.builder()
            .httpClientBuilder(Apache5HttpClient.builder())
            .region(store.region())
            .credentialsProvider(store.keys())
            .overrideConfiguration(config -> config.apiCallTimeout(TIMEOUT));
    settings.stsEndpoint().or(store::endpoint).ifPresent(builder::endpointOverride);
    sts = builder.build();
    // Iceberg's Java client asks again five minutes before the end, so it must be given more.
    cache =
        Caffeine.newBuilder()
            .maximumSize(MAX_SESSIONS)
            .expireAfterWrite(lifetime.dividedBy(3))
            .executor(Runnable::run)
            .build();
  }

  /** As {@code FileIO} properties. The principal's name shows in the storage's own logs. */
  Map<String, String> open(@Nullable String principal, Reach reach) {
    var policy = new SessionPolicy(isAws ? role.split(":", -1)[1] : "aws", reach);
    if (isAws) {
      policy.allowEncryption();
    }
    String name =
        (principal == null ? "moraine" : "moraine-" + principal).replaceAll("[^\\w=,.@-]", "_");
    var key =
        new Key(name.substring(0, Math.min(name.length(), MAX_NAME_CHARS)), policy.toString());
    // Not computed inside the cache, where a slow STS would hold up other keys.
    Credentials keys = cache.getIfPresent(key);
    if (keys == null) {
      keys = assume(key);
      cache.put(key, keys);
    }
    return Map.of(
        "s3.access-key-id",
        keys.accessKeyId(),
        "s3.secret-access-key",
        keys.secretAccessKey(),
        "s3.session-token",
        keys.sessionToken(),
        "s3.session-token-expires-at-ms",
        Long.toString(keys.expiration().toEpochMilli()));
  }

  private Credentials assume(Key key) {
    try {
      return sts.assumeRole(
              request ->
                  request
                      .roleArn(role)
                      .roleSessionName(key.name())
                      .policy(key.policy())
                      .durationSeconds(Math.toIntExact(lifetime.toSeconds())))
          .credentials();
    } catch (SdkException e) {
      throw new CatalogException(
              ErrorCode.STORAGE_FAILURE,
              "STS gave no session of %s: %s".formatted(role, e.getMessage()))
          .withHint(
              "Check --sts-role, --sts-endpoint, and that the server's own keys may assume the role"
                  + " for this long.");
    }
  }

  @Override
  public void close() {
    sts.close();
  }
}
