package io.moraine.server.api;

import static java.util.Objects.requireNonNullElse;

import io.moraine.client.api.IsolationLevel;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.PickRequest;
import io.moraine.client.api.Side;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeSide;
import io.moraine.core.write.WriteContext;
import io.moraine.format.merge.Isolation;
import io.moraine.server.http.Callers;
import io.vertx.ext.web.RoutingContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The core's arguments for the API's requests to merge, and their kin. */
final class MergeRequests {
  private MergeRequests() {}

  static WriteContext context(RoutingContext http, String target, @Nullable String message) {
    if (message != null && message.isBlank()) {
      throw CatalogException.invalid("The message is empty");
    }
    return new WriteContext(target, Callers.of(http), message, null, false);
  }

  static MergeOptions options(MergeRequest request) {
    return new MergeOptions(
        request.source(),
        Boolean.TRUE.equals(request.dryRun()),
        request.expectedSource(),
        request.expectedTarget(),
        isolation(request.isolation()),
        resolutions(request.resolutions()),
        ApiRequests.items(
            "replaces",
            request.replaces(),
            rows ->
                new MergeOptions.Replaced(
                    Name.parse(ApiRequests.required("replaces.table", rows.table())),
                    rows.filter())),
        ApiRequests.items("requireUnchanged", request.requireUnchanged(), Name::parse));
  }

  static MergeOptions options(PickRequest request) {
    return options(
        request.commit(),
        request.dryRun(),
        request.expectedTarget(),
        request.isolation(),
        request.resolutions());
  }

  static MergeOptions options(
      String source,
      @Nullable Boolean dryRun,
      @Nullable String expectedTarget,
      @Nullable IsolationLevel level,
      @Nullable Map<String, Side> sides) {
    return new MergeOptions(
        source,
        Boolean.TRUE.equals(dryRun),
        null,
        expectedTarget,
        isolation(level),
        resolutions(sides),
        List.of(),
        List.of());
  }

  private static @Nullable Isolation isolation(@Nullable IsolationLevel level) {
    return level == null ? null : Isolation.valueOf(level.name());
  }

  private static Map<Name, MergeSide> resolutions(@Nullable Map<String, Side> given) {
    Map<Name, MergeSide> sides = new LinkedHashMap<>();
    requireNonNullElse(given, Map.<String, Side>of())
        .forEach(
            (name, side) -> {
              if (sides.put(
                      Name.parse(name),
                      MergeSide.valueOf(ApiRequests.required("resolutions." + name, side).name()))
                  != null) {
                throw CatalogException.invalid("%s has two resolutions".formatted(name));
              }
            });
    return sides;
  }
}
