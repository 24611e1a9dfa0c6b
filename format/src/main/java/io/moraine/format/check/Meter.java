package io.moraine.format.check;

import java.time.Instant;

/** Holds one check to its budget. Memory is counted by estimates. For one thread. */
final class Meter {
  private static final int TICKS_PER_LOOK = 1024;

  private final Budget budget;
  private long heldBytes;
  private int ticks;

  /** The budget is spent. Readers may wrap it in failures of their own. */
  static final class Spent extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Spent(String message) {
      super(message);
    }
  }

  Meter(Budget budget) {
    this.budget = budget;
  }

  Instant now() {
    return budget.clock().instant();
  }

  void checkTime() {
    if (!now().isBefore(budget.deadline())) {
      throw new Spent("The check ran out of time (%s)".formatted(budget.timeLimit()));
    } else if (Thread.currentThread().isInterrupted()) {
      throw new Spent("The check was interrupted");
    }
  }

  /** Call it for each row or file. It looks at the clock now and then. */
  void tick() {
    if (++ticks % TICKS_PER_LOOK == 0) {
      checkTime();
    }
  }

  /** One of so many equal parts of the memory. */
  long share(int parts) {
    return budget.memoryBytes() / parts;
  }

  long heldBytes() {
    return heldBytes;
  }

  long freeBytes() {
    return budget.memoryBytes() - heldBytes;
  }

  void hold(long bytes, String purpose) {
    require(bytes, purpose);
    heldBytes += bytes;
  }

  /** As {@link #hold}, for memory that is given back before any more is taken. */
  void require(long bytes, String purpose) {
    if (bytes > freeBytes()) {
      throw new Spent(
          "The check's %s bytes of memory are too few for %s"
              .formatted(Wording.number(budget.memoryBytes()), purpose));
    }
  }

  void release(long bytes) {
    heldBytes -= bytes;
  }
}
