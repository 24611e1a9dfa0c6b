package io.moraine.format.value;

/** The limit of Iceberg's decimals, which its library does not publish. */
public final class Decimals {
  public static final int MAX_PRECISION = 38;

  private Decimals() {}
}
