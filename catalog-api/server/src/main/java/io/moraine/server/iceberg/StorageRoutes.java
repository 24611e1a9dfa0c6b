package io.moraine.server.iceberg;

import io.moraine.server.http.RequestBodies;
import io.moraine.server.storage.Offer;
import io.moraine.server.storage.StorageAccess;
import io.moraine.server.storage.Subject;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.rest.requests.RemoteSignRequest;
import org.apache.iceberg.util.JsonUtil;

/** Storage access for engines without keys. */
@Path("/iceberg/v1")
public final class StorageRoutes {
  static final String CREDENTIALS = TableRoutes.TABLE + "/credentials";
  static final String SIGN = TableRoutes.TABLE + "/sign";

  private final Delegations delegations;
  private final StorageAccess storage;
  private final RequestBodies bodies;

  StorageRoutes(Delegations delegations, StorageAccess storage, RequestBodies bodies) {
    this.delegations = delegations;
    this.storage = storage;
    this.bodies = bodies;
  }

  @GET
  @Path(CREDENTIALS)
  public Response credentials(RoutingContext http) {
    IcebergCall call = IcebergCall.of(http);
    Subject table = delegations.find(call, call.query(Subject.TICKET));
    Offer offer = storage.credentials(call.query("planId").isPresent() ? table.toRead() : table);
    return IcebergJson.object(offer, offer::writeCredentials).build();
  }

  @POST
  @Path(SIGN)
  public Response sign(RoutingContext http, InputStream body) {
    IcebergCall call = IcebergCall.of(http, bodies, body);
    Optional<String> ticket =
        call.query(Subject.TICKET)
            .or(
                () ->
                    Optional.ofNullable(
                        call.json().path("properties").path(Subject.TICKET).textValue()));
    StorageAccess.Signed signed =
        storage.sign(delegations.find(call, ticket), call.body(RemoteSignRequest.class));
    return IcebergJson.object(
            Offer.NONE,
            out -> {
              out.writeStringField("uri", signed.url().toString());
              out.writeObjectFieldStart("headers");
              for (Map.Entry<String, String> header : signed.headers().entrySet()) {
                JsonUtil.writeStringArray(header.getKey(), List.of(header.getValue()), out);
              }
              out.writeEndObject();
            })
        .header("Cache-Control", signed.isReusable() ? "private" : "no-cache")
        .build();
  }
}
