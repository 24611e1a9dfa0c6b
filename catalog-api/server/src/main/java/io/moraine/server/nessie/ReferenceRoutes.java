package io.moraine.server.nessie;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.moraine.core.Catalog;
import io.moraine.core.access.Access;
import io.moraine.core.access.Privilege;
import io.moraine.core.error.CatalogException;
import io.moraine.core.history.Logs;
import io.moraine.core.keyed.Address;
import io.moraine.core.keyed.Place;
import io.moraine.core.revision.Paging;
import io.moraine.core.revision.Revisions;
import io.moraine.server.http.Callers;
import io.moraine.server.http.NessieError;
import io.moraine.server.http.RequestBodies;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.ref.Ref;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import java.io.InputStream;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The configuration, branches and tags. */
@Path(NessieError.ROOT)
public final class ReferenceRoutes {
  private static final String ONE = "/trees/{ref:" + Addresses.IN_PATH + "}";
  private static final int API_VERSION = 2;

  /** The next one promises POST variants of the listings. */
  private static final String SPEC_VERSION = "2.1.3";

  private static final List<String> VARIABLES = List.of("ref", "refType", "refMeta", "commit");

  private final Catalog catalog;
  private final RequestBodies bodies;
  private final Lookups lookups;

  record Config(
      String defaultBranch,
      int minSupportedApiVersion,
      int maxSupportedApiVersion,
      int actualApiVersion,
      String specVersion) {}

  record One(Reference reference) {}

  record Listing(List<Reference> references, boolean hasMore, @Nullable String token) {}

  ReferenceRoutes(Catalog catalog, RequestBodies bodies, Lookups lookups) {
    this.catalog = catalog;
    this.bodies = bodies;
    this.lookups = lookups;
  }

  @GET
  @Path("/config")
  public Config config() {
    return new Config(
        catalog.revisions().defaultBranch(), API_VERSION, API_VERSION, API_VERSION, SPEC_VERSION);
  }

  @GET
  @Path("/trees")
  public Listing list(@Context RoutingContext http) {
    Access access = Callers.accessOf(http);
    Paging paging = Queries.paging(http, Paging.ALL.limit());
    List<Ref> refs =
        catalog
            .refs()
            .list(
                access,
                EnumSet.allOf(Ref.Kind.class),
                "",
                new Paging(Paging.ALL.limit(), paging.token()))
            .items();
    Predicate<Reference> wanted =
        Queries.filter(http, VARIABLES, reference -> filterValues(access, reference));
    Paging.Result<Reference> page =
        paging.take(
            refs.stream()
                .filter(ref -> Addresses.isName(ref.name().value()))
                .map(ref -> describe(http, ref))
                .filter(wanted),
            reference -> new Encoder().text(requireNonNull(reference.name())));
    Lookups.reserveFor(page.items());
    return new Listing(page.items(), page.nextToken() != null, page.nextToken());
  }

  @GET
  @Path(ONE)
  public One get(@Context RoutingContext http, @PathParam("ref") String ref) {
    Address address = lookups.address(ref);
    if (address.ref() == null || address.digits() != null || !address.steps().isEmpty()) {
      throw CatalogException.invalid("A reference is looked up by its name alone");
    }
    return new One(describe(http, catalog.refs().get(Callers.accessOf(http), address.ref())));
  }

  @POST
  @Path("/trees")
  public One create(@Context RoutingContext http, InputStream body) {
    Address source = source(http, body);
    String name = Addresses.requireName(Queries.optional(http, "name").orElse(""));
    Ref.Kind kind =
        kind(http).orElseThrow(() -> CatalogException.invalid("A new reference needs a type"));
    Ref ref =
        catalog
            .refs()
            .create(
                kind,
                name,
                wordsFor(source),
                () -> lookups.find(http, source).sight(),
                Callers.of(http));
    return new One(Reference.of(ref, ref.commit()));
  }

  @PUT
  @Path(ONE)
  public One assign(@Context RoutingContext http, @PathParam("ref") String ref, InputStream body) {
    Address source = source(http, body);
    Address target = lookups.target(ref);
    Ref current = existing(http, target);
    Place goal = lookups.find(http, source);
    catalog
        .refs()
        .assign(
            current.name().value(),
            goal.sight(),
            wordsFor(source),
            expected(http, target),
            Callers.of(http));
    return new One(Reference.of(current, goal.commit()));
  }

  @DELETE
  @Path(ONE)
  public One delete(@Context RoutingContext http, @PathParam("ref") String ref) {
    Address target = lookups.target(ref);
    Ref current = existing(http, target);
    Ref deleted =
        catalog
            .refs()
            .delete(
                Set.of(current.kind()),
                current.name().value(),
                expected(http, target),
                Callers.of(http));
    return new One(Reference.of(deleted, deleted.commit()));
  }

  private Ref existing(RoutingContext http, Address target) {
    Ref ref = catalog.refs().get(Callers.accessOf(http), requireNonNull(target.ref()));
    if (kind(http).filter(kind -> kind != ref.kind()).isPresent()) {
      throw CatalogException.invalid("'%s' is a %s".formatted(ref.name(), ref.kind()));
    }
    return ref;
  }

  /** A hash that is not in the ref's history is a conflict like any other that is not its head. */
  private String expected(RoutingContext http, Address target) {
    return target.steps().isEmpty()
        ? requireNonNull(target.digits())
        : catalog.keyed().places().commit(Callers.accessOf(http), target).id().toString();
  }

  private Address source(RoutingContext http, InputStream body) {
    Fields source = Fields.of(bodies, http, body);
    return Addresses.requireHash(
        lookups.address(
            source.optionalText("name").orElse(""), source.optionalText("hash").orElse("")),
        "The reference to point at");
  }

  private static String wordsFor(Address source) {
    return source.ref() == null ? "a commit" : "a commit of " + source.ref();
  }

  private static Optional<Ref.Kind> kind(RoutingContext http) {
    return Queries.word(http, "type", "BRANCH", "TAG").map(Ref.Kind::valueOf);
  }

  private Reference describe(RoutingContext http, Ref ref) {
    Reference plain = Reference.of(ref, ref.commit());
    return Queries.fetchesAll(http)
        ? new Reference(
            plain.type(), plain.name(), plain.hash(), metadata(Callers.accessOf(http), ref))
        : plain;
  }

  private Reference.Metadata metadata(Access access, Ref ref) {
    String main = catalog.revisions().defaultBranch();
    CommitMeta head = head(access, ref.name().value(), ref.commit());
    if (ref.kind() == Ref.Kind.TAG
        || ref.name().value().equals(main)
        || access.scope(Privilege.READ, main).isEmpty()) {
      return new Reference.Metadata(null, null, null, head);
    }
    Logs.Relation relation = catalog.logs().relate(access, main, ref.commit().toString());
    return new Reference.Metadata(
        relation.ahead(), relation.behind(), relation.mergeBases().get(0).id().toString(), head);
  }

  private CommitMeta head(Access access, String ref, Hash commit) {
    Revisions revisions = catalog.revisions();
    return CommitMeta.of(
        revisions.sights().shown(access.scope(Privilege.READ, ref), revisions.commit(commit)));
  }

  private Map<String, ?> filterValues(Access access, Reference reference) {
    String name = requireNonNull(reference.name());
    Map<String, Object> commit =
        FilterValues.ofCommit(head(access, name, Hash.parse(reference.hash())));
    Reference.Metadata metadata = reference.metadata();
    Map<String, Object> more = new HashMap<>(Map.of("commitMetaOfHEAD", commit));
    if (metadata != null) {
      more.put("numCommitsAhead", requireNonNullElse(metadata.numCommitsAhead(), 0L));
      more.put("numCommitsBehind", requireNonNullElse(metadata.numCommitsBehind(), 0L));
      more.put("commonAncestorHash", requireNonNullElse(metadata.commonAncestorHash(), ""));
    }
    return Map.of(
        "ref",
        Map.of("name", name, "hash", reference.hash(), "metadata", more),
        "refType",
        reference.type(),
        "refMeta",
        more,
        "commit",
        commit);
  }
}
