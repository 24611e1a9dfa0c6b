package io.moraine.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** An S3 endpoint that keeps nothing, and holds each upload until the test lets it go. */
final class SlowBucket implements AutoCloseable {
  /** A change that sends a table's next metadata file here, and so holds its commit. */
  static final String HELD_CHANGE = Engine.setProperty("write.metadata.path", "s3://slow/metadata");

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer http;
  private final Semaphore arrivals = new Semaphore(0);
  private final CompletableFuture<AtomicInteger> acceptable = new CompletableFuture<>();
  private final Set<URI> deletions = ConcurrentHashMap.newKeySet();

  SlowBucket() throws IOException {
    http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    http.createContext("/", this::answer);
    http.setExecutor(threads);
    http.start();
  }

  MoraineServer.Builder server(Path data) {
    return MoraineServer.builder(data)
        .flags("--allow-location", "s3://slow", "--io", "s3.path-style-access=true")
        .flags("--io", "s3.endpoint=http://127.0.0.1:" + http.getAddress().getPort());
  }

  void awaitUploads(int count) throws InterruptedException {
    assertThat(arrivals.tryAcquire(count, 2, TimeUnit.MINUTES)).as("uploads arrive").isTrue();
  }

  void release() {
    acceptOnly(Integer.MAX_VALUE);
  }

  /** Lets so many requests succeed, and refuses all after them. */
  void acceptOnly(int count) {
    acceptable.complete(new AtomicInteger(count));
  }

  Set<URI> attemptedDeletions() {
    return deletions;
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.getRequestBody().readAllBytes();
      if (exchange.getRequestMethod().equals("DELETE")) {
        deletions.add(exchange.getRequestURI());
      } else {
        arrivals.release();
      }
      exchange.sendResponseHeaders(acceptable.join().getAndDecrement() > 0 ? 200 : 403, -1);
    }
  }

  @Override
  public void close() {
    release();
    http.stop(0);
    threads.shutdown();
  }
}
