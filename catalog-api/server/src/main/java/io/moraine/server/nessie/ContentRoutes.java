package io.moraine.server.nessie;

import io.moraine.core.Catalog;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.keyed.KeyedReads;
import io.moraine.core.keyed.Place;
import io.moraine.core.keyed.Value;
import io.moraine.core.revision.Paging;
import io.moraine.server.http.NessieError;
import io.moraine.server.http.NessieError.ContentKey;
import io.moraine.server.http.RequestBodies;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The keys at a commit, and their values. */
@Path(NessieError.ROOT)
public final class ContentRoutes {
  private static final String TREE = "/trees/{ref:" + Addresses.IN_PATH + "}";

  private final KeyedReads reads;
  private final RequestBodies bodies;
  private final Lookups lookups;

  record Listed(
      String type, ContentKey name, String contentId, Contents.@Nullable Content content) {}

  record Listing(
      List<Listed> entries,
      Reference effectiveReference,
      boolean hasMore,
      @Nullable String token) {}

  record One(Contents.Content content, Reference effectiveReference) {}

  record Found(ContentKey key, Contents.Content content) {}

  record Several(List<Found> contents, Reference effectiveReference) {}

  ContentRoutes(Catalog catalog, RequestBodies bodies, Lookups lookups) {
    this.reads = catalog.keyed().reads();
    this.bodies = bodies;
    this.lookups = lookups;
  }

  /** Iceberg's client reads only the first page, so without a limit that has all. */
  @GET
  @Path(TREE + "/entries")
  public Listing entries(@Context RoutingContext http, @PathParam("ref") String ref) {
    Place asked = lookups.find(http, ref);
    Predicate<Name> selected = ContentKeys.selection(http);
    Predicate<Entry> wanted =
        Queries.filter(
            http, List.of("entry"), entry -> Map.of("entry", FilterValues.ofEntry(entry)));
    KeyedReads.Listing listing =
        reads.entries(
            asked,
            entry -> selected.test(entry.name()) && wanted.test(entry),
            Queries.paging(http, Paging.ALL.limit()));
    List<Entry> entries = listing.page().items();
    Lookups.reserveFor(entries);
    List<Found> found =
        Queries.word(http, "content", "TRUE", "FALSE").equals(Optional.of("TRUE"))
            ? contents(listing.place(), entries)
            : List.of();
    List<Listed> listed = new ArrayList<>();
    for (Entry entry : entries) {
      listed.add(
          new Listed(
              Contents.typeOf(entry.kind()),
              new ContentKey(entry.name().parts()),
              entry.id().toString(),
              found.isEmpty() ? null : found.get(listed.size()).content()));
    }
    String token = listing.page().nextToken();
    return new Listing(listed, Reference.of(listing.place()), token != null, token);
  }

  @GET
  @Path(TREE + "/contents/{key}")
  public One content(
      @Context RoutingContext http, @PathParam("ref") String ref, @PathParam("key") String text) {
    Name key = ContentKeys.parse(text);
    Several found = find(http, ref, List.of(key));
    if (found.contents().isEmpty()) {
      throw new CatalogException(
          ErrorCode.TABLE_NOT_FOUND, "There is nothing under the key %s in %s".formatted(key, ref));
    }
    return new One(found.contents().get(0).content(), found.effectiveReference());
  }

  @GET
  @Path(TREE + "/contents")
  public Several contentsInQuery(@Context RoutingContext http, @PathParam("ref") String ref) {
    return find(http, ref, http.queryParam("key").stream().map(ContentKeys::parse).toList());
  }

  @POST
  @Path(TREE + "/contents")
  public Several contentsInBody(
      @Context RoutingContext http, @PathParam("ref") String ref, InputStream body) {
    Fields request = Fields.of(bodies, http, body).only("requestedKeys");
    return find(http, ref, request.children("requestedKeys").stream().map(Fields::asKey).toList());
  }

  private Several find(RoutingContext http, String ref, List<Name> keys) {
    Place place = lookups.find(http, ref);
    return new Several(contents(place, reads.find(place, keys)), Reference.of(place));
  }

  private List<Found> contents(Place place, List<Entry> entries) {
    Lookups.reserveFor(entries);
    Iterator<Value> values = reads.values(place, entries).iterator();
    List<Found> found = new ArrayList<>();
    for (Entry entry : entries) {
      found.add(
          new Found(
              new ContentKey(entry.name().parts()), Contents.write(entry.name(), values.next())));
    }
    return found;
  }
}
