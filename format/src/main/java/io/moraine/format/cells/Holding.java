package io.moraine.format.cells;

import java.util.concurrent.atomic.AtomicLong;

/** A meter for one piece of work, which gives back all that it held when it is closed. */
public final class Holding implements Meter, AutoCloseable {
  private final Meter meter;
  private final AtomicLong held = new AtomicLong();

  public Holding(Meter meter) {
    this.meter = meter;
  }

  @Override
  public void hold(long bytes) {
    held.addAndGet(bytes);
    meter.hold(bytes);
  }

  @Override
  public void close() {
    long bytes = held.getAndSet(0);
    if (bytes > 0) {
      meter.hold(-bytes);
    }
  }
}
