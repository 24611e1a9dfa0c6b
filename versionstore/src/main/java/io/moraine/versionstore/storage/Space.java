package io.moraine.versionstore.storage;

/** The separate key spaces of a store. Their codes are part of the stored format. */
public enum Space {
  /** The store's identity. */
  STORE('s'),
  /** Tree nodes by hash. */
  NODES('n'),
  /** Commits by hash, apart from nodes so that a prefix of an id can be looked up. */
  COMMITS('c'),
  /** Change records by id. */
  CHANGES('g'),
  /** Branches and tags by name. */
  REFS('r'),
  /** Moves of refs by name, the newest first. */
  REFLOG('l'),
  /** The sequence of each name's last deletion. */
  TOMBSTONES('t'),
  /** The catalog's records that stand outside all commits. */
  RECORDS('x');

  private final byte code;

  Space(char code) {
    this.code = (byte) code;
  }

  public byte code() {
    return code;
  }

  /**
   * Whether all commits write the same value to a key here, so that its writers need not take
   * turns.
   */
  public boolean isWriteOnce() {
    return this == NODES || this == COMMITS || this == CHANGES;
  }
}
