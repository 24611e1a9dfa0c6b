package io.moraine.server.operations;

import static java.util.Objects.requireNonNull;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;

/** One request's part of the memory for requests. It is given back when the request is over. */
public final class MemoryShare {
  /** Not counted, so that small requests are served while large ones fill the memory. */
  private static final long FREE_BYTES = 64 << 10;

  /** At most a growing buffer, the array made of it, and the connection's copy. */
  private static final int COPIES_OF_A_REPLY = 3;

  /** The old metadata and the new, as text and parsed. The reply takes their place. */
  private static final int COPIES_IN_A_COMMIT = 8;

  private static final String KEY = MemoryShare.class.getName();

  private final RequestMemory memory;
  private final MetadataSizes sizes;
  private final HttpMethod method;
  private final String path;
  private long reservedForReplyBytes;
  private long neededBytes;
  private long heldBytes;
  private boolean isOver;
  private volatile boolean wasRefused;

  private MemoryShare(RequestMemory memory, MetadataSizes sizes, HttpServerRequest request) {
    this.memory = memory;
    this.sizes = sizes;
    method = request.method();
    path = request.path();
  }

  static MemoryShare open(RoutingContext context, RequestMemory memory, MetadataSizes sizes) {
    var share = new MemoryShare(memory, sizes, context.request());
    Vertx.currentContext().putLocal(KEY, share);
    context.put(KEY, share);
    return share;
  }

  public static MemoryShare of(RoutingContext context) {
    return requireNonNull(context.get(KEY), "The request did not pass admission");
  }

  /**
   * Makes room for a reply that the running request is about to build. A read is refused if there
   * is none. Any other request may have been applied by now, so it takes the room regardless.
   */
  public static void reserveReply(long replyBytes) {
    Context context = Vertx.currentContext();
    MemoryShare share = context == null ? null : context.getLocal(KEY);
    if (share != null) {
      share.makeRoomForReply(replyBytes);
    }
  }

  /** Reserves what a load of, or a commit to, a table that is known to be large will need. */
  synchronized void reserveExpected() {
    if (method.equals(HttpMethod.GET) || method.equals(HttpMethod.POST)) {
      int copies = method.equals(HttpMethod.GET) ? COPIES_OF_A_REPLY : COPIES_IN_A_COMMIT;
      reservedForReplyBytes = capped(copies * sizes.expectedAt(path));
      reserve(reservedForReplyBytes);
    }
  }

  private synchronized void makeRoomForReply(long replyBytes) {
    sizes.note(path, replyBytes);
    long missing = Math.max(0, capped(COPIES_OF_A_REPLY * replyBytes) - reservedForReplyBytes);
    reservedForReplyBytes += missing;
    if (method.equals(HttpMethod.GET)) {
      reserve(missing);
    } else {
      take(missing);
    }
  }

  /** So that there is no table that can never be used. */
  private long capped(long bytes) {
    return Math.min(bytes, memory.limitBytes() / 2);
  }

  /** Takes more, or refuses the request. So nothing may have been applied yet. */
  public synchronized void reserve(long bytes) {
    neededBytes += bytes;
    long missing = neededBytes - FREE_BYTES - heldBytes;
    if (missing <= 0 || isOver) {
      return;
    }
    if (heldBytes + missing > memory.limitBytes()) {
      release();
      throw new CatalogException(
              ErrorCode.REQUEST_TOO_LARGE,
              "The request alone needs more memory than the limit max-request-memory-bytes (%d)"
                  .formatted(memory.limitBytes()))
          .withHint("Send less in one request, or give the server a larger heap.");
    }
    if (!memory.growOrRelease(heldBytes, missing)) {
      heldBytes = 0;
      wasRefused = true;
      throw memory.full();
    }
    heldBytes += missing;
  }

  private synchronized void take(long bytes) {
    if (!isOver) {
      memory.addReserved(bytes);
      heldBytes += bytes;
      neededBytes += bytes;
    }
  }

  boolean wasRefused() {
    return wasRefused;
  }

  synchronized void release() {
    memory.addReserved(-heldBytes);
    heldBytes = 0;
    isOver = true;
  }
}
