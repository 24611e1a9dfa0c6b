package io.moraine.client.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** How a principal signs in. */
public enum PrincipalKind {
  /** With a token that Moraine made. */
  @JsonProperty("service")
  SERVICE,
  /** Through the OIDC provider. */
  @JsonProperty("user")
  USER
}
