package io.moraine.format.input;

/** A later part of a file differs from the start that was surveyed. All of it must be surveyed. */
public final class SampleMisled extends RuntimeException {
  private static final long serialVersionUID = 1;
}
