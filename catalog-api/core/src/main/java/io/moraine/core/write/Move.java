package io.moraine.core.write;

/** The ways in which a ref can come to name another state. */
public enum Move {
  /** A commit that no check sees, such as an engine's. */
  WRITE,
  /** A merge, revert, pick or restore, whose result is checked. */
  PUBLISH,
  /** The catalog's own compaction or expiry, which changes no row. */
  UPKEEP,
  /** A reset or a rebase. */
  RESET,
  CREATE,
  DELETE
}
