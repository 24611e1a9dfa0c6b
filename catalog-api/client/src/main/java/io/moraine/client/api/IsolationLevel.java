package io.moraine.client.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** How far apart the two sides' row changes must stay. */
public enum IsolationLevel {
  /** Only what would give wrong rows conflicts. */
  @JsonProperty("snapshot")
  SNAPSHOT,
  /** Also an update or overwrite in a partition to which the other side added rows. */
  @JsonProperty("partition")
  PARTITION,
  /** Any change of rows on both sides. */
  @JsonProperty("table")
  TABLE
}
