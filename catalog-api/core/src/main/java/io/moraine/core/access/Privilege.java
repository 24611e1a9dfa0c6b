package io.moraine.core.access;

import java.util.Locale;

/** What a grant allows. Each includes {@link #READ}, and {@link #ADMIN} includes them all. */
public enum Privilege {
  READ,
  /** Commit through an engine, compact and expire, and create refs. */
  WRITE,
  /** Merge, revert, pick and restore into a branch. */
  MERGE,
  /** Report the results of checks. */
  REPORT,
  ADMIN;

  public boolean includes(Privilege other) {
    return this == other || this == ADMIN || other == READ;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
