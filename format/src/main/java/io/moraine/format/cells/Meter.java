package io.moraine.format.cells;

/** Watches what a read costs, and may end it by throwing. Called from several threads. */
public interface Meter {
  Meter UNLIMITED = bytes -> {};

  /** About this much more of the heap is in use. A negative amount gives it back. */
  void hold(long bytes);

  /** Called now and then during long work. */
  default void tick() {
    hold(0);
  }
}
