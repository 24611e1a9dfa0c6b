package io.moraine.format.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ServiceClientConfiguration;

/**
 * Writes and reads small objects with one signed request each. The SDK's own path costs more CPU
 * than all the rest of a commit. This one is only a short cut: it retries nothing and explains no
 * error, and whenever it has no result the caller goes through the SDK.
 */
final class SmallObjects {
  static final int MAX_BYTES = 1 << 20;

  /** Any other setting, such as for encryption, tags or a proxy, is the SDK's to honour. */
  private static final Pattern PLAIN_SETTING =
      Pattern.compile(
          "client\\.region|s3\\.(endpoint|path-style-access|access-key-id|secret-access-key|session-token|retry\\..*)");

  /** Locations that need no escaping, and that every client takes for the same key. */
  private static final Pattern PLAIN_LOCATION =
      Pattern.compile("s3://([a-z0-9.-]++)((?:/\\.?[\\w-][\\w.-]*+)++)");

  private static final Pattern PLAIN_ENDPOINT = Pattern.compile("https?://[a-z0-9.-]+(:[0-9]+)?/?");

  /** As the SDK's, so that a slow store does not get each request twice. */
  private static final int READ_TIMEOUT_MILLIS = 30_000;

  private static final int CONNECT_TIMEOUT_MILLIS = 2000;
  private static final long PAUSE_NANOS = Duration.ofSeconds(30).toNanos();

  static {
    // The JDK keeps only 5 idle connections to a host, so a busy server would keep connecting anew.
    System.getProperties().putIfAbsent("http.maxConnections", "64");
  }

  private final Supplier<S3Client> client;
  private final Map<String, String> properties;
  private final Map<String, Bucket> buckets = new ConcurrentHashMap<>();

  /** Where the short cut does not work, it must not double every request or every wait. */
  private volatile long pausedUntilNanos = System.nanoTime();

  /** The URL ends where a key's slash follows. */
  private record Bucket(String url, String region, Supplier<AwsCredentialsIdentity> keys) {}

  private SmallObjects(Supplier<S3Client> client, Map<String, String> properties) {
    this.properties = properties;
    this.client = client;
  }

  /** Empty if a setting asks for more than a plain request. */
  static Optional<SmallObjects> of(Supplier<S3Client> client, Map<String, String> properties) {
    return properties.keySet().stream().allMatch(key -> PLAIN_SETTING.matcher(key).matches())
            && Stream.of("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy")
                .allMatch(name -> System.getenv(name) == null)
        ? Optional.of(new SmallObjects(client, properties))
        : Optional.empty();
  }

  /** Returns whether the object is stored. If not, it may be all the same. */
  boolean put(String location, byte[] content) {
    return content.length <= MAX_BYTES
        && exchange(SdkHttpMethod.PUT, location, content).isPresent();
  }

  /** The whole object, if it exists and is small. */
  Optional<byte[]> get(String location) {
    return exchange(SdkHttpMethod.GET, location, new byte[0]);
  }

  private Optional<byte[]> exchange(SdkHttpMethod method, String location, byte[] content) {
    Matcher parts = PLAIN_LOCATION.matcher(location);
    if (!parts.matches() || System.nanoTime() - pausedUntilNanos < 0) {
      return Optional.empty();
    }
    try {
      Bucket bucket = buckets.computeIfAbsent(parts.group(1), this::find);
      HttpURLConnection connection =
          send(method, URI.create(bucket.url() + parts.group(2)).toURL(), bucket, content);
      int status = connection.getResponseCode();
      long length = connection.getContentLengthLong();
      if (status == HttpURLConnection.HTTP_OK && length >= 0 && length <= MAX_BYTES) {
        try (InputStream in = connection.getInputStream()) {
          byte[] reply = in.readAllBytes();
          return reply.length == length ? Optional.of(reply) : Optional.empty();
        }
      }
      connection.disconnect();
      if (status == HttpURLConnection.HTTP_OK
          || (status == HttpURLConnection.HTTP_NOT_FOUND && method == SdkHttpMethod.GET)) {
        return Optional.empty();
      }
    } catch (IOException | SdkException | CompletionException | IllegalArgumentException e) {
      // The SDK will meet the same trouble, and report it.
    }
    pausedUntilNanos = System.nanoTime() + PAUSE_NANOS;
    return Optional.empty();
  }

  private Bucket find(String name) {
    return statedInFull(name).orElseGet(() -> askSdk(name));
  }

  /** Where the settings leave nothing to work out, a server starts without loading the SDK. */
  private Optional<Bucket> statedInFull(String name) {
    String endpoint = properties.getOrDefault("s3.endpoint", "");
    String region = properties.get("client.region");
    String id = properties.get("s3.access-key-id");
    String secret = properties.get("s3.secret-access-key");
    if (!PLAIN_ENDPOINT.matcher(endpoint).matches()
        || !"true".equals(properties.get("s3.path-style-access"))
        || properties.containsKey("s3.session-token")
        || region == null
        || id == null
        || secret == null) {
      return Optional.empty();
    }
    AwsCredentialsIdentity keys = AwsCredentialsIdentity.create(id, secret);
    return Optional.of(new Bucket(Locations.child(endpoint, name), region, () -> keys));
  }

  /** It knows the endpoint, whether the bucket goes in the host or in the path, and the keys. */
  private Bucket askSdk(String name) {
    String url =
        client.get().utilities().getUrl(request -> request.bucket(name).key("k")).toString();
    S3ServiceClientConfiguration settings = client.get().serviceClientConfiguration();
    return new Bucket(
        url.replaceFirst("/k$", ""),
        settings.region().id(),
        () -> settings.credentialsProvider().resolveIdentity().join());
  }

  /** The signature covers the content, so the store refuses any that was damaged on the way. */
  private HttpURLConnection send(SdkHttpMethod method, URL url, Bucket bucket, byte[] content)
      throws IOException {
    // The JDK sets the Host header itself, and leaves out the scheme's own port.
    String host = url.getPort() == url.getDefaultPort() ? url.getHost() : url.getAuthority();
    Map<String, String> headers =
        S3Signer.sign(
            new S3Signer.Request(
                method.name(),
                bucket.region(),
                url.getPath(),
                "",
                Map.of("host", host, S3Signer.BODY_HASH, S3Signer.hashOf(content))),
            bucket.keys().get(),
            Instant.now());
    headers.remove("host");
    var connection = (HttpURLConnection) url.openConnection();
    connection.setRequestMethod(method.name());
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
    connection.setReadTimeout(READ_TIMEOUT_MILLIS);
    headers.forEach(connection::setRequestProperty);
    if (method == SdkHttpMethod.PUT) {
      connection.setRequestProperty("Content-Type", "application/octet-stream");
      connection.setDoOutput(true);
      try (OutputStream out = connection.getOutputStream()) {
        out.write(content);
      }
    }
    return connection;
  }
}
