package io.moraine.server.iceberg;

import io.moraine.core.Catalog;
import io.moraine.core.entry.EntryKind;
import io.moraine.server.http.RequestBodies;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HEAD;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.RegisterViewRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;

/** Views. */
@Path("/iceberg/v1")
public final class ViewRoutes {
  private static final String VIEWS = "/{prefix}/namespaces/{namespace}/views";
  private static final String VIEW = VIEWS + "/{view}";

  private final Catalog catalog;
  private final RequestBodies bodies;

  ViewRoutes(Catalog catalog, RequestBodies bodies) {
    this.catalog = catalog;
    this.bodies = bodies;
  }

  @GET
  @Path(VIEWS)
  public Response list(RoutingContext http) {
    IcebergCall call = IcebergCall.of(http);
    return IcebergCall.identifiers(
        catalog
            .namespaces()
            .list(call.access(), call.revision(), call.namespace(), EntryKind.VIEW, call.paging()));
  }

  @POST
  @Path(VIEWS)
  public Response create(RoutingContext http, InputStream body) {
    IcebergCall call = IcebergCall.of(http, bodies, body);
    CreateViewRequest request = call.body(CreateViewRequest.class);
    return IcebergJson.ok(
            catalog.views().create(call.context(), call.namespace().child(request.name()), request))
        .build();
  }

  @POST
  @Path("/{prefix}/namespaces/{namespace}/register-view")
  public Response register(RoutingContext http, InputStream body) {
    IcebergCall call = IcebergCall.of(http, bodies, body);
    RegisterViewRequest request = call.body(RegisterViewRequest.class);
    return IcebergJson.ok(
            catalog
                .views()
                .register(
                    call.context(),
                    call.namespace().child(request.name()),
                    request.metadataLocation()))
        .build();
  }

  @GET
  @Path(VIEW)
  public Response load(RoutingContext http) {
    IcebergCall call = IcebergCall.of(http);
    return IcebergJson.ok(catalog.views().load(call.access(), call.revision(), call.name()))
        .build();
  }

  @HEAD
  @Path(VIEW)
  public void exists(RoutingContext http) {
    IcebergCall call = IcebergCall.of(http);
    catalog.relations().require(call.access(), EntryKind.VIEW, call.revision(), call.name());
  }

  @POST
  @Path(VIEW)
  public Response commit(RoutingContext http, InputStream body) {
    IcebergCall call = IcebergCall.of(http, bodies, body);
    return IcebergJson.ok(catalog.views().commit(call.context(), call.name(), call.commitBody()))
        .build();
  }

  @DELETE
  @Path(VIEW)
  public void drop(RoutingContext http) {
    IcebergCall call = IcebergCall.of(http);
    catalog.relations().drop(call.context(), EntryKind.VIEW, call.name());
  }

  @POST
  @Path("/{prefix}/views/rename")
  public void rename(RoutingContext http, InputStream body) {
    IcebergCall call = IcebergCall.of(http, bodies, body);
    RenameTableRequest request = call.body(RenameTableRequest.class);
    catalog
        .relations()
        .rename(
            call.context(),
            EntryKind.VIEW,
            IcebergCall.nameOf(request.source()),
            IcebergCall.nameOf(request.destination()));
  }
}
