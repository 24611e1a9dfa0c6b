package io.moraine.server.identity;

import io.moraine.client.api.AuthMode;
import java.time.Duration;

/**
 * The settings for who may connect, and how.
 *
 * @param auditEventsKept of each kind
 */
public record AuthSettings(
    AuthMode mode, AdminToken adminToken, Duration accessTokenLifetime, int auditEventsKept) {
  public boolean isOn() {
    return mode != AuthMode.NONE;
  }
}
