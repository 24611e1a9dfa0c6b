package io.moraine.client.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Where a check stands. */
public enum CheckStatus {
  @JsonProperty("passed")
  PASSED,
  @JsonProperty("failed")
  FAILED,
  /** None of its tables changed. */
  @JsonProperty("skipped")
  SKIPPED,
  /** It waits to be reported. */
  @JsonProperty("pending")
  PENDING;

  /** Whether it keeps a change from being published. */
  public boolean blocks() {
    return this == FAILED || this == PENDING;
  }
}
