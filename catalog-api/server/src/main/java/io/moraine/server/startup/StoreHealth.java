package io.moraine.server.startup;

import io.moraine.core.Catalog;
import io.moraine.versionstore.ref.Ref;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** The server is ready while it can read its default branch. */
@Readiness
@Singleton
final class StoreHealth implements HealthCheck {
  private final Catalog catalog;

  StoreHealth(Catalog catalog) {
    this.catalog = catalog;
  }

  @Override
  public HealthCheckResponse call() {
    Ref branch = catalog.revisions().requireRef(catalog.revisions().defaultBranch());
    return HealthCheckResponse.named("version-store")
        .withData("head", branch.commit().toString())
        .up()
        .build();
  }
}
