package io.moraine.server.iceberg;

import io.moraine.core.Catalog;
import io.moraine.core.access.Access;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.revision.Revision;
import io.moraine.core.write.Receipts;
import io.moraine.server.http.Callers;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.responses.ConfigResponse;

/**
 * A client's first request, in which {@code warehouse} picks the revision. All routes share one
 * root, or this one would hide a branch named {@code config}.
 */
@Path("/iceberg/v1")
public final class ConfigRoute {
  /** Read off the routes themselves, so that the list cannot promise what is not there. */
  private static final List<Endpoint> ENDPOINTS =
      Stream.of(
              NamespaceRoutes.class,
              TableRoutes.class,
              ViewRoutes.class,
              ScanRoutes.class,
              StorageRoutes.class)
          .flatMap(routes -> Arrays.stream(routes.getMethods()))
          .flatMap(ConfigRoute::endpointOf)
          .sorted(Comparator.comparing(Endpoint::path).thenComparing(Endpoint::httpMethod))
          .toList();

  /** Where the storage is. Keys to it are never passed on. */
  private static final Set<String> SHARED_IO_PROPERTIES =
      Set.of("s3.endpoint", "s3.path-style-access", "client.region");

  private final Catalog catalog;

  ConfigRoute(Catalog catalog) {
    this.catalog = catalog;
  }

  @GET
  @Path("/config")
  public Response config(RoutingContext http) {
    ConfigResponse.Builder config =
        ConfigResponse.builder()
            .withEndpoints(ENDPOINTS)
            .withIdempotencyKeyLifetime(Receipts.PROMISED_LIFETIME.toString());
    catalog.settings().ioProperties().entrySet().stream()
        .filter(property -> SHARED_IO_PROPERTIES.contains(property.getKey()))
        .forEach(property -> config.withDefault(property.getKey(), property.getValue()));
    IcebergCall.of(http)
        .query("warehouse")
        .ifPresentOrElse(
            revision ->
                config.withOverride(
                    "prefix", Prefixes.of(pinned(Callers.accessOf(http), revision))),
            () -> config.withDefault("prefix", Prefixes.of(catalog.revisions().defaultBranch())));
    return IcebergJson.ok(config.build());
  }

  /** A ref by its name; anything else by its commit, so that {@code main~1} stays where it is. */
  private String pinned(Access access, String text) {
    try {
      Revision revision = catalog.revisions().sights().look(access, text).revision();
      return revision.ref().isPresent() ? text : revision.commit().id().toString();
    } catch (CatalogException e) {
      if (e.code() == ErrorCode.PERMISSION_DENIED) {
        throw e;
      }
      CatalogException notFound = e.withCode(ErrorCode.REF_NOT_FOUND);
      throw text.contains("://")
          ? notFound.withHint(
              "Here the warehouse setting names a branch, tag or commit, not a location.")
          : notFound;
    }
  }

  private static Stream<Endpoint> endpointOf(Method route) {
    return Arrays.stream(route.getAnnotations())
        .flatMap(
            annotation ->
                Stream.ofNullable(annotation.annotationType().getAnnotation(HttpMethod.class)))
        .map(
            method ->
                Endpoint.create(method.value(), "/v1" + route.getAnnotation(Path.class).value()));
  }
}
