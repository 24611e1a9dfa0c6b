package io.moraine.core.testing;

/** How a delete or update is written. In format v3, all but the first write deletion vectors. */
public enum WriteMode {
  COPY_ON_WRITE,
  /** Spark's default: position deletes for each data file, which replace its earlier ones. */
  MERGE_ON_READ,
  /** Position deletes for each data file, beside its earlier ones. */
  POSITIONS_BY_FILE,
  /** One file of position deletes for each partition. */
  POSITIONS_BY_PARTITION
}
