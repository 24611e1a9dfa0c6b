package io.moraine.client.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;

/** What a webhook can be told of. */
public enum EventType {
  /** A commit with one parent. */
  @JsonProperty("commit")
  COMMIT,
  @JsonProperty("merge")
  MERGE,
  /** A run in which a check failed. One that is only pending has not. */
  @JsonProperty("check-failed")
  CHECK_FAILED,
  /** A reset or a rebase. */
  @JsonProperty("reset")
  RESET,
  @JsonProperty("create")
  CREATE,
  @JsonProperty("delete")
  DELETE;

  /** As in JSON, such as {@code check-failed}. */
  public String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
