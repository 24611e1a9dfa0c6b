package io.moraine.server.nessie;

import static java.util.Objects.requireNonNull;

import io.moraine.core.Catalog;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.keyed.Address;
import io.moraine.core.keyed.KeyedCommits;
import io.moraine.core.keyed.Operation;
import io.moraine.core.keyed.Place;
import io.moraine.core.keyed.Value;
import io.moraine.core.write.WriteContext;
import io.moraine.server.http.NessieError;
import io.moraine.server.http.NessieError.ContentKey;
import io.moraine.server.http.RequestBodies;
import io.moraine.versionstore.ref.Ref;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** Commits. */
@Path(NessieError.ROOT)
public final class CommitRoute {
  private final KeyedCommits commits;
  private final RequestBodies bodies;
  private final Lookups lookups;

  record Added(ContentKey key, String contentId) {}

  record Result(Reference targetBranch, List<Added> addedContents) {}

  CommitRoute(Catalog catalog, RequestBodies bodies, Lookups lookups) {
    this.commits = catalog.keyed().commits();
    this.bodies = bodies;
    this.lookups = lookups;
  }

  @POST
  @Path("/trees/{branch:" + Addresses.IN_PATH + "}/history/commit")
  public Response commit(
      @Context RoutingContext http, @PathParam("branch") String branch, InputStream body) {
    Fields request = Fields.of(bodies, http, body).only("commitMeta", "operations");
    List<Operation> operations =
        request.children("operations").stream().map(CommitRoute::operation).toList();
    if (operations.isEmpty()) {
      throw request.missing("operations");
    }
    try {
      return commit(http, lookups.target(branch), request.child("commitMeta"), operations);
    } catch (RuntimeException e) {
      throw refusal(e, operations);
    }
  }

  private Response commit(
      RoutingContext http, Address target, Fields meta, List<Operation> operations) {
    Place expected = lookups.find(http, target);
    Ref ref = requireNonNull(expected.ref());
    WriteContext context = CommitMeta.context(http, ref.name().value(), meta, Optional.empty());
    KeyedCommits.Outcome outcome =
        commits.commit(
            context, expected, operations, CommitMeta.properties(meta, context.caller()));
    if (outcome instanceof KeyedCommits.Committed committed) {
      List<Added> added =
          committed.added().entrySet().stream()
              .map(
                  each ->
                      new Added(new ContentKey(each.getKey().parts()), each.getValue().toString()))
              .toList();
      return Response.ok(
              new Result(Reference.of(ref, committed.head()), added),
              MediaType.APPLICATION_JSON_TYPE)
          .build();
    }
    return Conflicts.reply(
        "Cannot commit to " + ref.name(), ((KeyedCommits.Conflicted) outcome).conflicts());
  }

  /**
   * After a bad request Iceberg's client deletes the metadata file that it named. When it registers
   * a table, that file is another catalog's. After a 403 it deletes nothing.
   */
  private static RuntimeException refusal(RuntimeException thrown, List<Operation> operations) {
    boolean mayRegister =
        operations.stream()
            .anyMatch(
                operation ->
                    operation instanceof Operation.Put put
                        && put.value() instanceof Value.Relation
                        && put.value().id() == null);
    CatalogException failure = CatalogException.from(thrown);
    return switch (failure.code()) {
      case NAME_TAKEN -> failure.withCode(ErrorCode.INVALID_REQUEST);
      case INVALID_REQUEST, INVALID_METADATA, LIMIT_EXCEEDED, PAST_RETENTION ->
          mayRegister ? failure.withCode(ErrorCode.LOCATION_REFUSED) : thrown;
      default -> thrown;
    };
  }

  private static Operation operation(Fields fields) {
    Name key = fields.child("key").asKey();
    String type = fields.only("type", "key", "content").text("type");
    return switch (type) {
      case "PUT" -> new Operation.Put(key, Contents.read(key, fields.child("content")));
      case "DELETE" -> new Operation.Delete(key);
      case "UNCHANGED" -> new Operation.Unchanged(key);
      default ->
          throw CatalogException.invalid(
              "An operation is PUT, DELETE or UNCHANGED, not '%s'".formatted(type));
    };
  }
}
