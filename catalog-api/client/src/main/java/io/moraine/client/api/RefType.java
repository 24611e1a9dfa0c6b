package io.moraine.client.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A branch moves with each commit; a tag stays. */
public enum RefType {
  @JsonProperty("branch")
  BRANCH,
  @JsonProperty("tag")
  TAG
}
