package io.moraine.core.write;

/** A garbage collection has moved on since a write began, so the write must start again. */
final class FenceRaised extends RuntimeException {
  private static final long serialVersionUID = 1;
}
