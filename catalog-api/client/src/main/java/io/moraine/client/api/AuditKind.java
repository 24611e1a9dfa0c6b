package io.moraine.client.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The parts of the audit log. Each is bounded by itself, so none pushes out another. */
public enum AuditKind {
  @JsonProperty("administration")
  ADMINISTRATION,
  /** A request that asked to set a branch's protection aside, and succeeded. */
  @JsonProperty("override")
  OVERRIDE,
  /** A 403. */
  @JsonProperty("denied")
  DENIED,
  /** A 401. */
  @JsonProperty("unauthenticated")
  UNAUTHENTICATED
}
