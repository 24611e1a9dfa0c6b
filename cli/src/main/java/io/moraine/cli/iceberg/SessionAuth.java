package io.moraine.cli.iceberg;

import static java.util.Objects.requireNonNull;

import io.moraine.cli.command.Credentials;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import org.apache.iceberg.rest.HTTPHeaders;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.auth.AuthManager;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.auth.DefaultAuthSession;
import org.apache.iceberg.rest.auth.TLSConfigurer;

/**
 * Gives Iceberg's client the command's credentials at each request, since a load can outlast a
 * token. Iceberg makes the instances itself, from class names and properties.
 */
public final class SessionAuth implements AuthManager, TLSConfigurer {
  private static final String KEY = "moraine.session";
  private static final Map<String, Credentials> OPEN = new ConcurrentHashMap<>();

  private Map<String, String> tlsProperties = Map.of();

  public SessionAuth() {}

  @SuppressWarnings("UnusedVariable")
  public SessionAuth(String catalogName) {}

  /** The properties of a catalog that uses these credentials, until {@link #forget}. */
  static Map<String, String> register(Credentials credentials) {
    Map<String, String> properties = new HashMap<>();
    if (credentials.hasToken()) {
      properties.put("rest.auth.type", SessionAuth.class.getName());
    }
    if (credentials.caFile().isPresent()) {
      properties.put("rest.client.tls.configurer-impl", SessionAuth.class.getName());
    }
    if (!properties.isEmpty()) {
      String key = UUID.randomUUID().toString();
      properties.put(KEY, key);
      OPEN.put(key, credentials);
    }
    return properties;
  }

  static void forget(Credentials credentials) {
    OPEN.values().removeIf(credentials::equals);
  }

  private static Credentials credentialsOf(Map<String, String> properties) {
    return requireNonNull(OPEN.get(properties.get(KEY)));
  }

  @Override
  public AuthSession catalogSession(RESTClient client, Map<String, String> properties) {
    Credentials credentials = credentialsOf(properties);
    return new AuthSession() {
      @Override
      public HTTPRequest authenticate(HTTPRequest request) {
        return DefaultAuthSession.of(
                HTTPHeaders.of(Map.of("Authorization", "Bearer " + credentials.token())))
            .authenticate(request);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void initialize(Map<String, String> properties) {
    tlsProperties = properties;
  }

  @Override
  public SSLContext sslContext() {
    return credentialsOf(tlsProperties).trust().orElseThrow().sslContext();
  }

  @Override
  public void close() {}
}
