package io.moraine.client.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Which tokens a server takes. */
public enum AuthMode {
  /** It needs none. */
  @JsonProperty("none")
  NONE,
  /** Its own. */
  @JsonProperty("token")
  TOKEN,
  /** Those of an OIDC provider, and its own. */
  @JsonProperty("oidc")
  OIDC
}
