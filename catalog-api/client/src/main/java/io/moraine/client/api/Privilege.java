package io.moraine.client.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What a grant allows. Each includes reading, and {@link #ADMIN} includes them all. */
public enum Privilege {
  @JsonProperty("read")
  READ,
  @JsonProperty("write")
  WRITE,
  @JsonProperty("merge")
  MERGE,
  @JsonProperty("report")
  REPORT,
  @JsonProperty("admin")
  ADMIN
}
