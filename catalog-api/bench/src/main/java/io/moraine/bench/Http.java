package io.moraine.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * Requests over kept-alive connections. The driver shares its cores with the server, so this is the
 * JDK's cheapest client, and replies are parsed only when asked.
 */
public record Http(URI server, @Nullable String token) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final ThreadLocal<byte[]> SINK = ThreadLocal.withInitial(() -> new byte[64 << 10]);

  static {
    // The default of 5 would make most of 16 threads connect anew for each request.
    System.setProperty("http.maxConnections", "64");
  }

  /** An answer that is no success. */
  public static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;

    Refused(String message) {
      super(message);
    }
  }

  /** Reads the whole reply, and returns its size. */
  public long send(String method, String path, @Nullable String body) {
    try (InputStream reply = open(method, path, body)) {
      long size = 0;
      for (int count; (count = reply.read(SINK.get())) >= 0; ) {
        size += count;
      }
      return size;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public JsonNode json(String method, String path, @Nullable String body) {
    try (InputStream reply = open(method, path, body)) {
      return JSON.readTree(reply.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private InputStream open(String method, String path, @Nullable String body) throws IOException {
    var connection =
        (HttpURLConnection) URI.create(server + path).toURL().openConnection(Proxy.NO_PROXY);
    connection.setRequestMethod(method);
    connection.setRequestProperty("Accept", "application/json");
    if (token != null) {
      connection.setRequestProperty("Authorization", "Bearer " + token);
    }
    if (body != null) {
      connection.setRequestProperty("Content-Type", "application/json");
      connection.setDoOutput(true);
      try (OutputStream out = connection.getOutputStream()) {
        out.write(body.getBytes(UTF_8));
      }
    }
    int status = connection.getResponseCode();
    if (status / 100 != 2) {
      try (InputStream error = connection.getErrorStream()) {
        throw new Refused(
            "%s %s: %d %s"
                .formatted(
                    method,
                    path,
                    status,
                    error == null ? "" : new String(error.readAllBytes(), UTF_8)));
      }
    }
    return connection.getInputStream();
  }
}
