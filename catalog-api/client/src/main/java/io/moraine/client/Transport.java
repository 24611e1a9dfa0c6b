package io.moraine.client;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.moraine.client.api.ApiError;
import io.moraine.client.api.ApiJson;
import io.moraine.client.api.Page;
import io.moraine.client.api.Ref;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * JSON over HTTP. It uses {@link HttpURLConnection}, which starts several times sooner than the
 * JDK's newer client: the CLI pays for that on every command.
 */
final class Transport {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final int DOWNLOAD_BUFFER_BYTES = 64 << 10;
  private static final ObjectMapper JSON = ApiJson.newMapper();

  private final String baseUrl;
  private final Map<String, String> headers;
  private final Supplier<Optional<String>> tokens;
  private final @Nullable SSLSocketFactory sockets;
  private final int timeoutMillis;

  Transport(
      String baseUrl,
      Map<String, String> headers,
      Supplier<Optional<String>> tokens,
      @Nullable SSLSocketFactory sockets,
      Duration timeout) {
    this.baseUrl = baseUrl;
    this.headers = Map.copyOf(headers);
    this.tokens = tokens;
    this.sockets = sockets;
    this.timeoutMillis = (int) Math.min(Integer.MAX_VALUE, timeout.toMillis());
  }

  <T> T get(Query query, TypeReference<T> replyType) {
    return send("GET", query, null, replyType);
  }

  <T> T post(String route, Object body, TypeReference<T> replyType) {
    return send("POST", new Query(route), body, replyType);
  }

  <T> T delete(Query query, TypeReference<T> replyType) {
    return send("DELETE", query, null, replyType);
  }

  private <T> T send(
      String method, Query query, @Nullable Object body, TypeReference<T> replyType) {
    byte[] request = encode(body);
    HttpURLConnection connection = connect(method, query, request.length);
    int status;
    byte[] reply;
    try {
      if (connection.getDoOutput()) {
        try (OutputStream out = connection.getOutputStream()) {
          out.write(request);
        }
      }
      status = connection.getResponseCode();
      try (InputStream in =
          status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
        reply = in == null ? new byte[0] : in.readAllBytes();
      }
    } catch (IOException e) {
      connection.disconnect();
      throw noAnswer(0, method, String.valueOf(e.getMessage()), e);
    }
    if (status == HttpURLConnection.HTTP_UNAUTHORIZED && reply.length == 0) {
      throw unauthenticated(method);
    }
    return read(method, status, reply, replyType);
  }

  /** Copies a reply that may be of any size. Only a failure of the output is an IOException. */
  void download(Query query, OutputStream out) throws IOException {
    HttpURLConnection connection = connect("GET", query, 0);
    try {
      byte[] buffer = new byte[DOWNLOAD_BUFFER_BYTES];
      for (int count = next(connection, buffer); count >= 0; count = next(connection, buffer)) {
        out.write(buffer, 0, count);
      }
    } finally {
      connection.disconnect();
    }
  }

  private int next(HttpURLConnection connection, byte[] buffer) {
    try {
      int status = connection.getResponseCode();
      if (status == HttpURLConnection.HTTP_OK) {
        return connection.getInputStream().read(buffer);
      }
      InputStream error = connection.getErrorStream();
      throw refusal("GET", status, error == null ? new byte[0] : error.readAllBytes());
    } catch (IOException e) {
      throw noAnswer(0, "GET", String.valueOf(e.getMessage()), e);
    }
  }

  private static byte[] encode(@Nullable Object body) {
    try {
      return body == null ? new byte[0] : JSON.writeValueAsBytes(body);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("Cannot write the request as JSON", e);
    }
  }

  private HttpURLConnection connect(String method, Query query, int bodyBytes) {
    try {
      var connection =
          (HttpURLConnection) URI.create(baseUrl + "/api/v1/" + query).toURL().openConnection();
      connection.setRequestMethod(method);
      connection.setInstanceFollowRedirects(false);
      connection.setConnectTimeout(Math.min(timeoutMillis, (int) CONNECT_TIMEOUT.toMillis()));
      connection.setReadTimeout(timeoutMillis);
      connection.setRequestProperty("Accept", "application/json");
      headers.forEach(connection::setRequestProperty);
      tokens
          .get()
          .ifPresent(token -> connection.setRequestProperty("Authorization", "Bearer " + token));
      if (sockets != null && connection instanceof HttpsURLConnection secure) {
        secure.setSSLSocketFactory(sockets);
      }
      if (!method.equals("GET")) {
        connection.setRequestProperty("Content-Type", "application/json");
        connection.setDoOutput(true);
        // Without streaming, the JDK silently sends a request again when its answer is lost.
        connection.setFixedLengthStreamingMode(bodyBytes);
      }
      connection.connect();
      return connection;
    } catch (IOException e) {
      String reason = e instanceof UnknownHostException ? "unknown host" : e.getMessage();
      throw failure(
          0,
          MoraineException.UNREACHABLE,
          "Cannot reach Moraine at " + baseUrl + ": " + reason,
          e instanceof SSLException
              ? "Check that the server speaks TLS. The CLI trusts a private CA with"
                  + " MORAINE_CA_FILE, or `moraine login --ca`."
              : "Start a server with `moraine serve`, or check the URL.",
          e);
    }
  }

  /** In streaming mode the JDK drops the body of a 401, so a harmless read fetches the reason. */
  private MoraineException unauthenticated(String method) {
    MoraineException refusal =
        failure(
            HttpURLConnection.HTTP_UNAUTHORIZED,
            MoraineException.UNAUTHENTICATED,
            baseUrl + " needs a valid token",
            "Sign in with `moraine login`, or set MORAINE_TOKEN.",
            null);
    if (!method.equals("GET")) {
      try {
        send("GET", new Query("refs").with("limit", 1), null, new TypeReference<Page<Ref>>() {});
      } catch (MoraineException e) {
        return e.status() == refusal.status() ? e : refusal;
      }
    }
    return refusal;
  }

  private <T> T read(String method, int status, byte[] reply, TypeReference<T> replyType) {
    if (status / 100 != 2) {
      throw refusal(method, status, reply);
    }
    try {
      T value = JSON.readValue(reply, replyType);
      if (isFilledIn(value)) {
        return value;
      }
      throw strangeAnswer(method, status, null);
    } catch (IOException e) {
      throw strangeAnswer(method, status, e);
    }
  }

  private MoraineException refusal(String method, int status, byte[] reply) {
    try {
      ApiError error = JSON.readValue(reply, ApiError.class);
      return isFilledIn(error) && error.message() != null
          ? new MoraineException(status, error, null)
          : strangeAnswer(method, status, null);
    } catch (IOException e) {
      return strangeAnswer(method, status, e);
    }
  }

  private MoraineException strangeAnswer(String method, int status, @Nullable IOException cause) {
    if (status >= 500) {
      return noAnswer(status, method, "HTTP " + status + ", perhaps from a proxy", cause);
    }
    return failure(
        status,
        MoraineException.UNEXPECTED_ANSWER,
        baseUrl + " did not answer as a Moraine server does (HTTP " + status + ")",
        "Give the server's own URL, without /iceberg or /api/v1.",
        cause);
  }

  /** Any JSON object reads as a record of nulls, but no real reply lacks its first field. */
  private static boolean isFilledIn(@Nullable Object reply) {
    try {
      return reply != null
          && reply.getClass().getRecordComponents()[0].getAccessor().invoke(reply) != null;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("A reply must be a public record", e);
    }
  }

  private MoraineException noAnswer(
      int status, String method, String reason, @Nullable IOException cause) {
    return failure(
        status,
        MoraineException.NO_ANSWER,
        "No answer from Moraine at " + baseUrl + ": " + reason,
        method.equals("GET")
            ? "Try again."
            : "The request may have taken effect: look at the reflog.",
        cause);
  }

  private static MoraineException failure(
      int status, String code, String message, String hint, @Nullable IOException cause) {
    return new MoraineException(status, ApiError.of(code, message, hint), cause);
  }
}
