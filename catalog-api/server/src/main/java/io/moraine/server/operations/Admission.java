package io.moraine.server.operations;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.server.http.ErrorReplies;
import io.moraine.server.startup.ServerSettings;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveContainerRequestContext;

/**
 * Lets in as many requests as the server has threads and memory for. It refuses on the event loop,
 * before authentication and before a body is read, so a refusal is cheap and has applied nothing.
 */
@Singleton
public final class Admission {
  static final String RETRY_HINT = "Nothing was applied. Try again in a moment.";

  private static final int PRIORITY = 9_000;
  private static final int TOO_MANY_REQUESTS = 429;

  /** Scrapes have places of their own, since metrics matter most under overload. */
  private static final int MAX_SCRAPES = 8;

  /** The router and the routes each decode the URL. */
  private static final int COPIES_OF_A_HEAD = 4;

  private static final long POLL_MILLIS = 10;
  private static final String PLACE = Place.class.getName();

  private final Capacity capacity;
  private final RequestMemory memory;
  private final Refusals refusals;
  private final Semaphore requests;
  private final Semaphore scrapes = new Semaphore(MAX_SCRAPES);
  private final MetadataSizes sizes = new MetadataSizes();
  private volatile boolean isClosed;

  Admission(ServerSettings settings, Refusals refusals, MeterRegistry registry) {
    this.refusals = refusals;
    capacity = settings.operations().capacity();
    memory = new RequestMemory(capacity.memoryBytes());
    requests = new Semaphore(capacity.requests());
    Gauge.builder("moraine.requests.in.flight", this::inFlight)
        .description("Requests that were admitted and are not over")
        .register(registry);
    Gauge.builder("moraine.requests.limit", capacity::requests)
        .description("The setting max-requests")
        .register(registry);
    Gauge.builder("moraine.request.memory.used", memory::usedBytes)
        .description("Memory that bodies and replies fill")
        .baseUnit("bytes")
        .register(registry);
    Gauge.builder("moraine.request.memory.limit", memory::limitBytes)
        .description("The setting max-request-memory-bytes")
        .baseUnit("bytes")
        .register(registry);
  }

  void register(@Observes Filters filters) {
    filters.register(
        context -> {
          UnsentReplies.watch(context, memory, capacity.transferTime(), refusals);
          context.next();
        },
        RequestIds.PRIORITY - 2);
    filters.register(this::admit, PRIORITY);
  }

  /** Admits no more requests, and waits for the others. Returns how many are still running. */
  public int drain(Duration timeout) throws InterruptedException {
    isClosed = true;
    long start = System.nanoTime();
    while ((inFlight() > 0 || memory.unsentBytes() > 0)
        && System.nanoTime() - start < timeout.toNanos()) {
      Thread.sleep(POLL_MILLIS);
    }
    return inFlight();
  }

  /** Refuses a body that has been arriving for too long: its sender holds a place and memory. */
  public void checkTransferTime(RoutingContext context, long startNanos) {
    if (System.nanoTime() - startNanos > capacity.transferTime().toNanos()) {
      refusals.count(Refusal.SLOW_CLIENT);
      Exchanges.whenOver(context, () -> context.request().connection().close());
      throw new CatalogException(
          ErrorCode.LIMIT_EXCEEDED,
          "The request's body took longer to arrive than the limit max-transfer-seconds (%d)"
              .formatted(capacity.transferTime().toSeconds()));
    }
  }

  /** A route goes on working when its client hangs up, and keeps its place for as long. */
  @ServerRequestFilter(preMatching = true)
  void holdWhileWorking(ResteasyReactiveContainerRequestContext request, RoutingContext context) {
    Place place = context.get(PLACE);
    if (place == null) {
      return;
    }
    if (!place.hold()) {
      throw new CatalogException(ErrorCode.BUSY, "The connection closed before the request began");
    }
    request.getServerRequestContext().registerCompletionCallback(ignored -> place.leave());
    // Here, after authentication, since a refusal tells that the table is large.
    place.share.reserveExpected();
  }

  private int inFlight() {
    return capacity.requests() - requests.availablePermits();
  }

  private void admit(RoutingContext context) {
    if (Exchanges.isProbe(context)) {
      context.next();
      return;
    }
    Semaphore places = Exchanges.isScrape(context) ? scrapes : requests;
    if (!places.tryAcquire()) {
      refuse(
          context,
          Refusal.REQUESTS,
          new CatalogException(
                  ErrorCode.BUSY,
                  "The server is busy: it is at the limit max-requests (%d)"
                      .formatted(capacity.requests()))
              .withHint(RETRY_HINT));
    } else if (places == requests && isClosed) {
      // Asked after taking the place, so that a drain either sees this request or refuses it.
      places.release();
      refuse(
          context,
          Refusal.SHUTDOWN,
          new CatalogException(ErrorCode.SHUTTING_DOWN, "The server is shutting down")
              .withHint("Nothing was applied. Try again when it is back."));
    } else if (places == requests && memory.unsentBytes() > memory.limitBytes()) {
      places.release();
      refuse(context, Refusal.MEMORY, memory.full());
    } else {
      enter(context, places);
    }
  }

  private void enter(RoutingContext context, Semaphore places) {
    MemoryShare share = MemoryShare.open(context, memory, sizes);
    Place place = new Place(places, share);
    context.put(PLACE, place);
    Exchanges.whenOver(
        context,
        () -> {
          if (context.response().getStatusCode() == TOO_MANY_REQUESTS) {
            refusals.count(share.wasRefused() ? Refusal.MEMORY : Refusal.QUEUE);
          }
          discardRestOfBody(context.request());
          place.leave();
        });
    try {
      share.reserve(COPIES_OF_A_HEAD * headBytes(context.request()));
    } catch (CatalogException e) {
      send(context, e);
      return;
    }
    context.next();
  }

  /**
   * Otherwise the route's stream, which nobody reads any more, would collect all that still comes.
   */
  private static void discardRestOfBody(HttpServerRequest request) {
    if (!request.isEnded()) {
      request.handler(null).resume();
    }
  }

  private static long headBytes(HttpServerRequest request) {
    long bytes = request.uri().length();
    for (Map.Entry<String, String> header : request.headers()) {
      bytes += header.getKey().length() + header.getValue().length();
    }
    return bytes;
  }

  private void refuse(RoutingContext context, Refusal reason, CatalogException refusal) {
    refusals.count(reason);
    send(context, refusal);
  }

  private static void send(RoutingContext context, CatalogException refusal) {
    if (refusal.code().isTransient()) {
      context.response().putHeader("Retry-After", "1");
    }
    ErrorReplies.send(context, refusal);
  }

  /** A request's place, which is free again when both its connection and its route have left. */
  private static final class Place {
    private final Semaphore places;
    private final MemoryShare share;
    private final AtomicInteger holders = new AtomicInteger(1);

    Place(Semaphore places, MemoryShare share) {
      this.places = places;
      this.share = share;
    }

    boolean hold() {
      return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    void leave() {
      if (holders.decrementAndGet() == 0) {
        share.release();
        places.release();
      }
    }
  }
}
