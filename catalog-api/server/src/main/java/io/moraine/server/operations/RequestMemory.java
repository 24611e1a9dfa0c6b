package io.moraine.server.operations;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import java.util.concurrent.atomic.AtomicLong;

/** The memory that requests share: what they have reserved, and replies that wait to be read. */
final class RequestMemory {
  private final long limitBytes;
  private final AtomicLong reservedBytes = new AtomicLong();
  private final AtomicLong unsentBytes = new AtomicLong();

  RequestMemory(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  long limitBytes() {
    return limitBytes;
  }

  long usedBytes() {
    return reservedBytes.get() + unsentBytes.get();
  }

  long unsentBytes() {
    return unsentBytes.get();
  }

  /**
   * Grows a reservation, or else ends it. In one step, so that of several large requests that run
   * out of room together, one is left to finish.
   */
  synchronized boolean growOrRelease(long heldBytes, long moreBytes) {
    boolean fits = usedBytes() + moreBytes <= limitBytes;
    reservedBytes.addAndGet(fits ? moreBytes : -heldBytes);
    return fits;
  }

  void addReserved(long bytes) {
    reservedBytes.addAndGet(bytes);
  }

  void addUnsent(long bytes) {
    unsentBytes.addAndGet(bytes);
  }

  CatalogException full() {
    return new CatalogException(
            ErrorCode.BUSY,
            "The server is busy: other requests fill the limit max-request-memory-bytes (%d)"
                .formatted(limitBytes))
        .withHint(Admission.RETRY_HINT);
  }
}
