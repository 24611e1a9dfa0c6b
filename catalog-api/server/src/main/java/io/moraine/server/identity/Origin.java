package io.moraine.server.identity;

import static java.util.Objects.requireNonNull;

import io.moraine.server.http.Callers;
import io.moraine.server.operations.RequestIds;
import io.vertx.core.net.SocketAddress;
import io.vertx.ext.web.RoutingContext;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Who did something, from where and when, as the audit log records it. */
record Origin(
    @Nullable String principal,
    @Nullable String requestId,
    @Nullable String address,
    Instant time) {
  static Origin of(RoutingContext http) {
    SocketAddress peer = http.request().remoteAddress();
    return new Origin(
        Callers.accessOf(http).principal(),
        http.response().headers().get(RequestIds.HEADER),
        peer == null ? null : peer.hostAddress(),
        Instant.now());
  }

  static Origin ofCatalog() {
    return new Origin(Names.CATALOG, null, null, Instant.now());
  }

  String author() {
    return requireNonNull(principal);
  }
}
