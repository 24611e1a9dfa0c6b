package io.moraine.client;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.moraine.client.api.ApiError;
import io.moraine.client.api.ApiJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * JSON over HTTP. It uses {@link HttpURLConnection}, which starts several times sooner than the
 * JDK's newer client: the CLI pays for that on every command.
 */
final class Transport {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  private final ObjectMapper json = ApiJson.newMapper();
  private final String baseUrl;
  private final Map<String, String> headers;
  private final Duration timeout;

  Transport(String baseUrl, Map<String, String> headers, Duration timeout) {
    this.baseUrl = baseUrl;
    this.headers = Map.copyOf(headers);
    this.timeout = timeout;
  }

  <T> T send(String method, Query query, @Nullable Object body, TypeReference<T> replyType) {
    HttpURLConnection connection = connect(method, query, body);
    int status;
    byte[] reply;
    try {
      if (body != null) {
        try (OutputStream out = connection.getOutputStream()) {
          json.writeValue(out, body);
        }
      }
      status = connection.getResponseCode();
      try (InputStream in =
          status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
        reply = in == null ? new byte[0] : in.readAllBytes();
      }
    } catch (IOException e) {
      throw failure(
          MoraineException.NO_ANSWER,
          "No answer from %s: %s".formatted(baseUrl, e.getMessage()),
          method.equals("GET")
              ? "Try again."
              : "The request may have taken effect: look at the reflog.",
          e);
    }
    return read(status, reply, replyType);
  }

  private HttpURLConnection connect(String method, Query query, @Nullable Object body) {
    try {
      var connection =
          (HttpURLConnection) URI.create(baseUrl + "/api/v1/" + query).toURL().openConnection();
      connection.setRequestMethod(method);
      connection.setInstanceFollowRedirects(false);
      connection.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
      connection.setReadTimeout(Math.toIntExact(timeout.toMillis()));
      connection.setRequestProperty("Accept", "application/json");
      headers.forEach(connection::setRequestProperty);
      if (body != null) {
        connection.setRequestProperty("Content-Type", "application/json");
        connection.setDoOutput(true);
        // Without streaming, the JDK silently sends a POST again when its answer is lost.
        connection.setFixedLengthStreamingMode(json.writeValueAsBytes(body).length);
      }
      connection.connect();
      return connection;
    } catch (IOException e) {
      String reason = e instanceof UnknownHostException ? "unknown host" : e.getMessage();
      throw failure(
          MoraineException.UNREACHABLE,
          "Cannot reach Moraine at %s: %s".formatted(baseUrl, reason),
          "Start a server with `moraine serve`, or check the URL.",
          e);
    }
  }

  private <T> T read(int status, byte[] reply, TypeReference<T> replyType) {
    IOException cause = null;
    try {
      if (status / 100 == 2) {
        T value = json.readValue(reply, replyType);
        if (value != null) {
          return value;
        }
      } else {
        JsonNode error = json.readTree(reply);
        if (error.path("code").isTextual() && error.path("message").isTextual()) {
          throw new MoraineException(status, json.treeToValue(error, ApiError.class), null);
        }
      }
    } catch (IOException e) {
      cause = e;
    }
    throw new MoraineException(
        status,
        ApiError.of(
            MoraineException.UNEXPECTED_ANSWER,
            "%s did not answer as a Moraine server does (HTTP %d)".formatted(baseUrl, status),
            "Give the server's own URL, without /iceberg or /api/v1."),
        cause);
  }

  private static MoraineException failure(
      String code, String message, String hint, IOException cause) {
    return new MoraineException(0, ApiError.of(code, message, hint), cause);
  }
}
