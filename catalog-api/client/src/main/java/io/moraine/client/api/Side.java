package io.moraine.client.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A side of a merge: ours is the target, and theirs is the source. */
public enum Side {
  @JsonProperty("ours")
  OURS,
  @JsonProperty("theirs")
  THEIRS
}
