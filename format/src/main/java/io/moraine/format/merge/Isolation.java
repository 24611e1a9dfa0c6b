package io.moraine.format.merge;

/** How far apart two sides' row changes must stay. The names are part of the API. */
public enum Isolation {
  /** Only what would give wrong rows conflicts. */
  SNAPSHOT,
  /** Also an update or overwrite in a partition to which the other side added rows. */
  PARTITION,
  /** Any change of rows on both sides. */
  TABLE
}
