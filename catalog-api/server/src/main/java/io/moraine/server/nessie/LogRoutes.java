package io.moraine.server.nessie;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.moraine.core.Catalog;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.Name;
import io.moraine.core.keyed.Address;
import io.moraine.core.keyed.Keyed;
import io.moraine.core.keyed.KeyedReads;
import io.moraine.core.keyed.Place;
import io.moraine.core.keyed.Value;
import io.moraine.core.revision.Paging;
import io.moraine.server.http.Callers;
import io.moraine.server.http.NessieError;
import io.moraine.server.http.NessieError.ContentKey;
import io.moraine.versionstore.graph.Commit;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A ref's commits, and what differs between two. */
@Path(NessieError.ROOT)
public final class LogRoutes {
  private static final int PAGE_COMMITS = 250;

  private final Keyed keyed;
  private final Lookups lookups;

  record Written(String type, ContentKey key, Contents.@Nullable Content content) {}

  record LogEntry(
      CommitMeta commitMeta, String parentCommitHash, @Nullable List<Written> operations) {}

  record Log(List<LogEntry> logEntries, boolean hasMore, @Nullable String token) {}

  record Difference(
      ContentKey key, Contents.@Nullable Content from, Contents.@Nullable Content to) {}

  record Diff(
      List<Difference> diffs,
      Reference effectiveFromReference,
      Reference effectiveToReference,
      boolean hasMore,
      @Nullable String token) {}

  LogRoutes(Catalog catalog, Lookups lookups) {
    this.keyed = catalog.keyed();
    this.lookups = lookups;
  }

  @GET
  @Path("/trees/{ref:" + Addresses.IN_PATH + "}/history")
  public Log history(@Context RoutingContext http, @PathParam("ref") String ref) {
    Address address = lookups.address(ref);
    Place place = lookups.find(http, address);
    Optional<Commit> oldest =
        Queries.optional(http, "limit-hash")
            .map(hash -> lookups.address(requireNonNullElse(address.ref(), ""), hash))
            .map(end -> keyed.places().commit(Callers.accessOf(http), end));
    boolean fetchesAll = Queries.fetchesAll(http);
    Function<Commit, Optional<List<KeyedReads.Change>>> changesOf =
        commit -> fetchesAll ? changes(place, commit) : Optional.empty();
    Predicate<Commit> wanted =
        Queries.filter(
            http,
            List.of("commit", "operations"),
            commit ->
                Map.of(
                    "commit",
                    FilterValues.ofCommit(CommitMeta.of(commit)),
                    "operations",
                    changesOf.apply(commit).orElse(List.of()).stream()
                        .map(FilterValues::ofOperation)
                        .toList()));
    Paging asked = Queries.paging(http, PAGE_COMMITS);
    Paging.Result<LogEntry> page =
        keyed
            .reads()
            .log(
                place,
                oldest,
                wanted,
                new Paging(Math.min(asked.limit(), PAGE_COMMITS), asked.token()))
            .map(
                commit ->
                    new LogEntry(
                        CommitMeta.of(commit),
                        commit.parents().get(0).toString(),
                        changesOf.apply(commit).map(this::operations).orElse(null)));
    return new Log(page.items(), page.nextToken() != null, page.nextToken());
  }

  @GET
  @Path("/trees/{from:" + Addresses.IN_PATH + "}/diff/{to:" + Addresses.IN_PATH + "}")
  public Diff diff(
      @Context RoutingContext http, @PathParam("from") String from, @PathParam("to") String to) {
    Place before = lookups.find(http, from);
    Place after = lookups.find(http, to);
    Predicate<Name> wanted =
        Queries.filter(http, List.of("key"), key -> Map.of("key", FilterValues.ofKey(key)));
    KeyedReads.Diff diff =
        keyed
            .reads()
            .diff(
                before,
                after,
                ContentKeys.selection(http).and(wanted),
                Queries.paging(http, Paging.ALL.limit()));
    List<KeyedReads.Change> changes = diff.page().items();
    Map<Entry, Value> values = values(changes);
    String token = diff.page().nextToken();
    return new Diff(
        changes.stream()
            .map(
                change ->
                    new Difference(
                        new ContentKey(change.key().parts()),
                        content(change.from(), values),
                        content(change.to(), values)))
            .toList(),
        Reference.of(diff.from()),
        Reference.of(diff.to()),
        token != null,
        token);
  }

  private Optional<List<KeyedReads.Change>> changes(Place place, Commit commit) {
    return keyed
        .reads()
        .changesOf(place, commit)
        .map(all -> all.stream().filter(change -> ContentKeys.isKey(change.key())).toList());
  }

  private List<Written> operations(List<KeyedReads.Change> changes) {
    Map<Entry, Value> values =
        values(
            changes.stream()
                .map(change -> new KeyedReads.Change(change.key(), null, change.to()))
                .toList());
    return changes.stream()
        .map(
            change ->
                new Written(
                    change.to() == null ? "DELETE" : "PUT",
                    new ContentKey(change.key().parts()),
                    content(change.to(), values)))
        .toList();
  }

  private Map<Entry, Value> values(List<KeyedReads.Change> changes) {
    Lookups.reserveFor(changes);
    return keyed.reads().valuesOf(changes);
  }

  private static Contents.@Nullable Content content(
      @Nullable Entry entry, Map<Entry, Value> values) {
    return entry == null ? null : Contents.write(entry.name(), requireNonNull(values.get(entry)));
  }
}
