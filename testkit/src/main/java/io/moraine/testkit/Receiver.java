package io.moraine.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.moraine.client.api.ApiJson;
import io.moraine.client.api.WebhookEvent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.ToIntFunction;
import javax.net.ssl.SSLContext;

/** The other end of a webhook, on a free port of loopback. It answers 200 unless told otherwise. */
public final class Receiver implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final ObjectMapper JSON = ApiJson.newMapper();

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private volatile ToIntFunction<Request> status = request -> 200;

  /** A request as it arrived. */
  public record Request(String target, Headers headers, String body) {
    public WebhookEvent event() {
      try {
        return JSON.readValue(body, WebhookEvent.class);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private Receiver(HttpServer server) {
    this.server = server;
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  public static Receiver start() {
    try {
      return new Receiver(HttpServer.create(freePort(), 0));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Receiver startSecure(SSLContext tls) throws IOException {
    HttpsServer server = HttpsServer.create(freePort(), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    return new Receiver(server);
  }

  public int port() {
    return server.getAddress().getPort();
  }

  public String url(String path) {
    return "%s://127.0.0.1:%d%s"
        .formatted(server instanceof HttpsServer ? "https" : "http", port(), path);
  }

  /** Chooses each answer's status, and may take its time. A redirect points at {@code /moved}. */
  public void answer(ToIntFunction<Request> newStatus) {
    status = newStatus;
  }

  /** All requests so far, in the order of their arrival. */
  public List<Request> requests() {
    return List.copyOf(requests);
  }

  /** The requests, once there are at least this many. */
  public List<Request> await(int count) {
    awaitThat(count + " requests", () -> requests.size() >= count);
    return requests();
  }

  public void awaitThat(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new AssertionError("Waited in vain for %s, with %s".formatted(what, requests));
      }
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Request request =
          new Request(
              exchange.getRequestURI().toString(),
              exchange.getRequestHeaders(),
              new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      // Whoever sees the request and then changes the answer changes it for later ones only.
      ToIntFunction<Request> current = status;
      requests.add(request);
      exchange.getResponseHeaders().add("Location", url("/moved"));
      exchange.sendResponseHeaders(current.applyAsInt(request), -1);
    }
  }

  private static InetSocketAddress freePort() {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
