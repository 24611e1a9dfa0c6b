package io.moraine.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.client.MoraineException;
import io.moraine.client.Trust;
import io.moraine.client.api.ApiJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;
import javax.net.ssl.HttpsURLConnection;
import org.jspecify.annotations.Nullable;

/** Requests to an OIDC provider. No redirect is followed, so tokens go to no other address. */
public final class OidcCalls {
  private static final int TIMEOUT_MILLIS = 30_000;
  private static final int MAX_REPLY_BYTES = 1 << 20;

  private final @Nullable Trust trust;

  public OidcCalls(@Nullable Trust trust) {
    this.trust = trust;
  }

  public static boolean isPrivate(URI url) {
    return "https".equals(url.getScheme())
        || ("http".equals(url.getScheme())
            && String.valueOf(url.getHost()).matches("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]"));
  }

  public JsonNode get(String url) {
    return send(url, "");
  }

  /** A refusal is a reply with the field {@code error}. */
  public JsonNode post(String url, Map<String, String> form) {
    return send(
        url,
        form.entrySet().stream()
            .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
            .collect(Collectors.joining("&")));
  }

  /** The login in a reply of the token endpoint. */
  public static Login loginIn(
      JsonNode reply, OidcProvider provider, @Nullable String earlierRefreshToken) {
    Long expiresAt =
        reply.hasNonNull("expires_in")
            ? Instant.now().getEpochSecond() + reply.get("expires_in").asLong()
            : null;
    return new Login(
        required(reply, "access_token"),
        expiresAt,
        reply.path("refresh_token").asText(earlierRefreshToken),
        provider,
        null);
  }

  public static String required(JsonNode reply, String field) {
    if (!reply.path(field).isTextual()) {
      throw new Failure(
          "LOGIN_FAILED",
          reply.has("error")
              ? "The OIDC provider refused: " + reason(reply)
              : "The OIDC provider's answer has no " + field,
          "The provider's client must be public, and allow the device flow.");
    }
    return reply.get(field).asText();
  }

  public static String reason(JsonNode refusal) {
    return refusal.path("error_description").asText(refusal.path("error").asText());
  }

  private JsonNode send(String url, String form) {
    try {
      if (!isPrivate(new URI(url))) {
        throw new Failure("LOGIN_FAILED", "The OIDC provider's address is not https: " + url, null);
      }
      var connection = (HttpURLConnection) new URI(url).toURL().openConnection();
      if (trust != null && connection instanceof HttpsURLConnection secure) {
        secure.setSSLSocketFactory(trust.sslContext().getSocketFactory());
      }
      connection.setInstanceFollowRedirects(false);
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      connection.setRequestProperty("Accept", "application/json");
      if (!form.isEmpty()) {
        connection.setDoOutput(true);
        try (OutputStream out = connection.getOutputStream()) {
          out.write(form.getBytes(UTF_8));
        }
      }
      return read(connection);
    } catch (JsonProcessingException e) {
      throw unreachable(url, "its answer is not JSON");
    } catch (IOException | URISyntaxException e) {
      throw unreachable(url, String.valueOf(e.getMessage()));
    }
  }

  private static JsonNode read(HttpURLConnection connection) throws IOException {
    int status = connection.getResponseCode();
    try (InputStream in =
        status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
      if (status / 100 != 2 && (status / 100 != 4 || in == null)) {
        throw new IOException("HTTP " + status);
      }
      return ApiJson.newMapper().readTree(in.readNBytes(MAX_REPLY_BYTES));
    }
  }

  private static Failure unreachable(String url, String reason) {
    return new Failure(
        MoraineException.UNREACHABLE,
        "Cannot use the OIDC provider at %s: %s".formatted(url, reason),
        "Try again. A private CA goes in MORAINE_CA_FILE.");
  }
}
