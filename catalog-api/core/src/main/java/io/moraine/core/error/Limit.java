package io.moraine.core.error;

import java.util.Locale;

/** A bound on what a request may ask. Its {@link #setting} names it in errors and configuration. */
public enum Limit {
  REQUEST_BYTES(32 << 20),
  JSON_DEPTH(200),
  NAME_BYTES(1024),
  NAMESPACE_DEPTH(32),
  NAMESPACE_PROPERTIES_BYTES(64 << 10),
  MESSAGE_BYTES(64 << 10),
  TRANSACTION_TABLES(10_000),
  BRANCH_QUEUE(128);

  private final int defaultValue;

  Limit(int defaultValue) {
    this.defaultValue = defaultValue;
  }

  public int defaultValue() {
    return defaultValue;
  }

  public String setting() {
    return "max-" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
