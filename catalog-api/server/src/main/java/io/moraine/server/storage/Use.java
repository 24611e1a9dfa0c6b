package io.moraine.server.storage;

/** What a caller may do with a table. */
public enum Use {
  READ,
  WRITE
}
