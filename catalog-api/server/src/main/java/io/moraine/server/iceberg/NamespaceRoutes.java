package io.moraine.server.iceberg;

import io.moraine.core.Catalog;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.revision.Paging;
import io.moraine.server.http.PercentEncoding;
import io.moraine.server.http.RequestBodies;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HEAD;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.apache.iceberg.rest.responses.CreateNamespaceResponse;
import org.apache.iceberg.rest.responses.GetNamespaceResponse;
import org.apache.iceberg.rest.responses.ListNamespacesResponse;
import org.apache.iceberg.rest.responses.UpdateNamespacePropertiesResponse;

/** Namespaces. */
@Path("/iceberg/v1")
public final class NamespaceRoutes {
  private final Catalog catalog;
  private final RequestBodies bodies;

  NamespaceRoutes(Catalog catalog, RequestBodies bodies) {
    this.catalog = catalog;
    this.bodies = bodies;
  }

  @GET
  @Path("/{prefix}/namespaces")
  public Response list(RoutingContext http) {
    IcebergCall call = IcebergCall.of(http);
    Paging.Result<Entry> page =
        catalog
            .namespaces()
            .list(call.access(), call.revision(), parent(call), EntryKind.NAMESPACE, call.paging());
    return IcebergJson.ok(
        ListNamespacesResponse.builder()
            .addAll(page.map(entry -> IcebergCall.toNamespace(entry.name())).items())
            .nextPageToken(page.nextToken())
            .build());
  }

  /** Some clients encode the parent as for a path, and then once more as a query parameter. */
  private Name parent(IcebergCall call) {
    String text = call.query("parent").orElse("");
    if (text.isEmpty()) {
      return Name.TOP;
    }
    Name literal = IcebergCall.splitNamespace(text);
    if (!text.contains("%")
        || catalog
            .revisions()
            .sights()
            .look(call.access(), call.revision())
            .lake()
            .find(EntryKind.NAMESPACE, literal)
            .isPresent()) {
      return literal;
    }
    return PercentEncoding.decode(text, '%').map(IcebergCall::splitNamespace).orElse(literal);
  }

  @POST
  @Path("/{prefix}/namespaces")
  public Response create(RoutingContext http, InputStream body) {
    IcebergCall call = IcebergCall.of(http, bodies, body);
    CreateNamespaceRequest request = call.body(CreateNamespaceRequest.class);
    catalog
        .namespaces()
        .create(call.context(), Name.of(request.namespace().levels()), request.properties());
    return IcebergJson.ok(
        CreateNamespaceResponse.builder()
            .withNamespace(request.namespace())
            .setProperties(request.properties())
            .build());
  }

  @GET
  @Path("/{prefix}/namespaces/{namespace}")
  public Response load(RoutingContext http) {
    IcebergCall call = IcebergCall.of(http);
    Map<String, String> properties =
        new HashMap<>(
            catalog.namespaces().properties(call.access(), call.revision(), call.namespace()));
    return IcebergJson.ok(
        GetNamespaceResponse.builder()
            .withNamespace(IcebergCall.toNamespace(call.namespace()))
            .setProperties(properties)
            .build());
  }

  @HEAD
  @Path("/{prefix}/namespaces/{namespace}")
  public void exists(RoutingContext http) {
    IcebergCall call = IcebergCall.of(http);
    catalog.namespaces().properties(call.access(), call.revision(), call.namespace());
  }

  @DELETE
  @Path("/{prefix}/namespaces/{namespace}")
  public void drop(RoutingContext http) {
    IcebergCall call = IcebergCall.of(http);
    catalog.namespaces().drop(call.context(), call.namespace());
  }

  @POST
  @Path("/{prefix}/namespaces/{namespace}/properties")
  public Response updateProperties(RoutingContext http, InputStream body) {
    IcebergCall call = IcebergCall.of(http, bodies, body);
    UpdateNamespacePropertiesRequest request = call.body(UpdateNamespacePropertiesRequest.class);
    if (request.removals().stream().anyMatch(Objects::isNull)) {
      throw CatalogException.invalid("A property to remove cannot be null");
    }
    List<String> missing =
        catalog
            .namespaces()
            .updateProperties(
                call.context(), call.namespace(), request.updates(), request.removals());
    Set<String> removed = new LinkedHashSet<>(request.removals());
    missing.forEach(removed::remove);
    return IcebergJson.ok(
        UpdateNamespacePropertiesResponse.builder()
            .addUpdated(new ArrayList<>(request.updates().keySet()))
            .addRemoved(removed)
            .addMissing(new ArrayList<>(missing))
            .build());
  }
}
