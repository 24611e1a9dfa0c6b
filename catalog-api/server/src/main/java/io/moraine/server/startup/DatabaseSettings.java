package io.moraine.server.startup;

import io.moraine.versionstore.postgres.PostgresUrl;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How a server uses the PostgreSQL database that holds its catalog. */
public record DatabaseSettings(
    PostgresUrl url, int connections, Duration lease, @Nullable String previousWarehouse) {

  int recordConnections() {
    return connections / 3;
  }

  int storeConnections() {
    return connections - recordConnections();
  }
}
