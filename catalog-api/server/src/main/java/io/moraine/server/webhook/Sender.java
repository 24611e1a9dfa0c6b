package io.moraine.server.webhook;

import static java.util.Objects.requireNonNullElse;

import io.moraine.format.text.Phrases;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.SocketAddress;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Posts requests on an event loop of its own, so that a receiver that hangs holds no thread. It
 * connects to the very address that {@link Targets} allowed, with no proxy and no redirect.
 */
final class Sender implements AutoCloseable {
  private static final int MAX_REPLY_BYTES = 64 * 1024;
  private static final int MAX_CONNECTIONS = Webhooks.MAX_WEBHOOKS * Courier.MAX_IN_FLIGHT;

  /** How an attempt ended. The error is absent if the receiver took the event. */
  record Outcome(@Nullable Integer status, @Nullable String error) {
    static Outcome answered(int status) {
      String redirect = status / 100 == 3 ? ", and redirects are not followed" : "";
      return new Outcome(
          status, status / 100 == 2 ? null : "The receiver answered " + status + redirect);
    }

    static Outcome failed(Throwable thrown) {
      Throwable cause =
          thrown instanceof CompletionException && thrown.getCause() != null
              ? thrown.getCause()
              : thrown;
      String reason = requireNonNullElse(cause.getMessage(), cause.toString());
      if (cause instanceof javax.net.ssl.SSLException && cause.getCause() != null) {
        reason += ": " + cause.getCause().getMessage();
      }
      // A parser's message can quote what the receiver sent.
      return new Outcome(
          null, Phrases.oneLine(reason.substring(0, Math.min(reason.length(), 300))));
    }
  }

  private final Duration timeout;
  private final Vertx vertx;
  private final Context loop;
  private final HttpClient client;

  // A look-up blocks and cannot be cut off, so attempts at one URL share it.
  private final Map<URI, CompletableFuture<List<InetAddress>>> lookUps = new HashMap<>();
  private final ExecutorService resolvers =
      new ThreadPoolExecutor(
          0,
          2 * Webhooks.MAX_WEBHOOKS,
          10,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          task -> new Thread(task, "moraine-webhook-resolver"));

  Sender(Duration timeout) {
    this.timeout = timeout;
    vertx =
        Vertx.vertx(
            new VertxOptions()
                .setEventLoopPoolSize(1)
                .setInternalBlockingPoolSize(1)
                .setFileSystemOptions(
                    new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
    loop = vertx.getOrCreateContext();
    client =
        vertx.createHttpClient(
            new HttpClientOptions()
                .setKeepAlive(false)
                .setMaxPoolSize(MAX_CONNECTIONS)
                .setConnectTimeout((int) timeout.dividedBy(2).toMillis())
                .setSslHandshakeTimeout(timeout.toMillis())
                .setSslHandshakeTimeoutUnit(TimeUnit.MILLISECONDS));
  }

  /** Completes within the time-out, and never with an exception. */
  CompletableFuture<Outcome> post(URI url, Map<String, String> headers, byte[] body) {
    Attempt attempt = new Attempt(url, headers, body);
    loop.runOnContext(ignored -> attempt.start());
    return attempt.outcome;
  }

  private Future<List<InetAddress>> lookUp(URI url) {
    lookUps.values().removeIf(CompletableFuture::isDone);
    try {
      return Future.fromCompletionStage(
          lookUps.computeIfAbsent(
              url, key -> CompletableFuture.supplyAsync(() -> Targets.resolve(key), resolvers)),
          loop);
    } catch (RejectedExecutionException e) {
      return Future.failedFuture("Too many look-ups of names are waiting");
    }
  }

  @Override
  public void close() {
    resolvers.shutdownNow();
    vertx.close().toCompletionStage().toCompletableFuture().join();
  }

  /** One request. All its methods run on the event loop. */
  private final class Attempt {
    private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
    private final URI url;
    private final Map<String, String> headers;
    private final byte[] body;
    private @Nullable HttpClientRequest request;
    private @Nullable Outcome answer;
    private long timer;
    private long replyBytes;

    Attempt(URI url, Map<String, String> headers, byte[] body) {
      this.url = url;
      this.headers = headers;
      this.body = body;
    }

    void start() {
      Outcome late = new Outcome(null, "No answer within %d s".formatted(timeout.toSeconds()));
      timer = vertx.setTimer(timeout.toMillis(), id -> end(late));
      lookUp(url).compose(this::connect).compose(this::send).onComplete(this::read, this::fail);
    }

    /** Tries a host's addresses in turn, as {@code localhost} may have two and a receiver one. */
    private Future<HttpClientRequest> connect(List<InetAddress> addresses) {
      boolean isSecure = url.getScheme().equals("https");
      int port = url.getPort() > 0 ? url.getPort() : isSecure ? 443 : 80;
      String path = url.getRawPath().isEmpty() ? "/" : url.getRawPath();
      RequestOptions options =
          new RequestOptions()
              .setMethod(HttpMethod.POST)
              .setServer(
                  SocketAddress.inetSocketAddress(new InetSocketAddress(addresses.get(0), port)))
              .setHost(url.getHost())
              .setPort(port)
              .setSsl(isSecure)
              .setURI(url.getRawQuery() == null ? path : path + "?" + url.getRawQuery())
              .setFollowRedirects(false)
              .putHeader("Content-Type", "application/json")
              .putHeader("User-Agent", "moraine");
      headers.forEach(options::putHeader);
      return client
          .request(options)
          .recover(
              failure ->
                  addresses.size() > 1
                          && !outcome.isDone()
                          && failure instanceof java.net.SocketException
                      ? connect(addresses.subList(1, addresses.size()))
                      : Future.failedFuture(failure));
    }

    private Future<HttpClientResponse> send(HttpClientRequest connected) {
      request = connected;
      // Without handlers Vert.x would log what the attempt already reports.
      connected.exceptionHandler(this::fail).connection().exceptionHandler(this::fail);
      // Sent after its time-out, a request could overtake the attempt that followed it.
      return outcome.isDone()
          ? Future.failedFuture("Too late")
          : connected.send(Buffer.buffer(body));
    }

    /** The status decides. A short body is read only to let the receiver finish. */
    private void read(HttpClientResponse response) {
      Outcome answered = Outcome.answered(response.statusCode());
      answer = answered;
      response.exceptionHandler(this::fail);
      response.endHandler(ignored -> end(answered));
      response.handler(
          chunk -> {
            replyBytes += chunk.length();
            if (replyBytes > MAX_REPLY_BYTES) {
              end(answered);
            }
          });
    }

    private void fail(Throwable thrown) {
      end(Outcome.failed(thrown));
    }

    private void end(Outcome unlessAnswered) {
      vertx.cancelTimer(timer);
      outcome.complete(requireNonNullElse(answer, unlessAnswered));
      if (request != null) {
        request.connection().close();
      }
    }
  }
}
