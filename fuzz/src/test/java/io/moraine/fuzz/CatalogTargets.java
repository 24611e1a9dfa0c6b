package io.moraine.fuzz;

import static io.moraine.fuzz.Oracles.expect;
import static io.moraine.fuzz.Oracles.expectEqual;
import static io.moraine.fuzz.Oracles.unlessRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.moraine.core.Catalog;
import io.moraine.core.access.Access;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.revision.Paging;
import io.moraine.core.revision.Revisions;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.ref.Ref;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a request says about where to read: revisions and page tokens. */
final class CatalogTargets {
  private CatalogTargets() {}

  static Target revisions(SampleCatalog sample) {
    Revisions revisions = sample.open(sample.storage()).revisions();
    String head = revisions.resolve("main").commit().id().toString();
    return Target.ofText(
        Stream.of(
            "main",
            "v1.0~",
            SampleCatalog.BRANCH + "~2~1",
            head,
            head.substring(0, 9) + "~1",
            "main@2026-03-02",
            "main@2026-03-01T14:30:00.5+02:00~3",
            "v1.0@2027-01-01T00:00Z"),
        text -> {
          Optional<Commit> found = resolve(revisions, text);
          found.ifPresent(commit -> checkRevision(revisions, text, commit));
          return found.isPresent();
        });
  }

  private static void checkRevision(Revisions revisions, String text, Commit commit) {
    expectEqual(resolve(revisions, text + "~0"), Optional.of(commit), "REV~0");
    expectEqual(
        resolve(revisions, text + "~").map(Commit::id),
        commit.parents().stream().findFirst(),
        "REV~");
    String start = text.split("[~@]", -1)[0];
    expect(
        unlessRefused(() -> revisions.requireRef(start), ErrorCode.REF_NOT_FOUND).isPresent()
            || start.matches("\\p{XDigit}{4,64}"),
        "a revision starts with a ref or with an id");
    if (text.matches("\\p{XDigit}+")) {
      expect(
          commit.id().toString().startsWith(text.toLowerCase(Locale.ROOT)),
          "an id names its commit");
    }
  }

  private static Optional<Commit> resolve(Revisions revisions, String text) {
    return unlessRefused(
        () -> revisions.resolve(text).commit(),
        ErrorCode.REF_NOT_FOUND,
        ErrorCode.INVALID_REQUEST,
        ErrorCode.AMBIGUOUS_REVISION);
  }

  static Target pageTokens(SampleCatalog sample) {
    Catalog catalog = sample.open(sample.storage());
    Access all = Access.ALL;
    Stream<Function<Paging, Paging.Result<?>>> lists =
        Stream.of(
            paging -> catalog.refs().list(all, Set.of(Ref.Kind.values()), "", paging),
            paging -> catalog.refs().reflog(all, "main", paging),
            paging -> catalog.logs().of(all, SampleCatalog.GUARDED, paging),
            paging ->
                catalog.logs().ofTable(all, SampleCatalog.BRANCH, SampleCatalog.TABLE, paging),
            paging -> catalog.namespaces().listAll(all, "main", Name.TOP, paging),
            paging ->
                catalog
                    .namespaces()
                    .list(all, "main", SampleCatalog.NAMESPACE, EntryKind.TABLE, paging),
            paging -> catalog.diffs().between(all, "main~5", "main", paging).page(),
            paging -> catalog.policies().history(paging));
    return Target.anyOf(lists.map(CatalogTargets::tokensOf).toList());
  }

  /** The input is what the token holds, so that mutations get past its Base64. */
  private static Target tokensOf(Function<Paging, Paging.Result<?>> list) {
    String second = requireNonNull(list.apply(new Paging(1, null)).nextToken());
    return new Target(
        List.of(Base64.getUrlDecoder().decode(second)),
        input -> {
          var unused = follow(list, new String(input, UTF_8));
          return follow(list, Base64.getUrlEncoder().withoutPadding().encodeToString(input));
        });
  }

  private static boolean follow(Function<Paging, Paging.Result<?>> list, String token) {
    Optional<Paging.Result<?>> first =
        unlessRefused(() -> list.apply(new Paging(1, token)), ErrorCode.INVALID_REQUEST);
    // From there on the tokens are the list's own: none is refused, and they come to an end.
    for (Paging.Result<?> page = first.orElse(null); page != null; ) {
      expect(page.items().size() <= 1, "a page keeps to its limit");
      page = page.nextToken() == null ? null : list.apply(new Paging(1, page.nextToken()));
    }
    return first.isPresent();
  }
}
