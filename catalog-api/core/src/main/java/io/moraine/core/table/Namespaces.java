package io.moraine.core.table;

import io.moraine.core.access.Access;
import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Keys;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.revision.Paging;
import io.moraine.core.revision.Revisions;
import io.moraine.core.revision.Search;
import io.moraine.core.revision.Sight;
import io.moraine.core.write.Committer;
import io.moraine.core.write.Draft;
import io.moraine.core.write.WriteContext;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Commit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Namespaces, nested to any depth. Each one's parent exists. */
public final class Namespaces {
  private final Revisions revisions;
  private final Committer committer;
  private final Limits limits;

  public Namespaces(Revisions revisions, Committer committer, Limits limits) {
    this.revisions = revisions;
    this.committer = committer;
    this.limits = limits;
  }

  /** The entries of one kind directly inside a namespace. */
  public Paging.Result<Entry> list(
      Access access, String revision, Name namespace, EntryKind kind, Paging paging) {
    return page(
        access,
        revision,
        namespace,
        Search.ANY,
        paging,
        (lake, from) -> existing(lake, namespace).children(kind, namespace, from));
  }

  /** All that is inside a namespace, at any depth. */
  public Paging.Result<Entry> listAll(
      Access access, String revision, Name namespace, Paging paging) {
    return listAll(access, revision, namespace, Search.ANY, paging);
  }

  public Paging.Result<Entry> listAll(
      Access access, String revision, Name namespace, Search search, Paging paging) {
    return page(
        access,
        revision,
        namespace,
        search,
        paging,
        (lake, from) -> named(lake, namespace).descendants(namespace, from));
  }

  /** All that is directly inside a namespace. */
  public Paging.Result<Entry> listChildren(
      Access access, String revision, Name namespace, Search search, Paging paging) {
    return page(
        access,
        revision,
        namespace,
        search,
        paging,
        (lake, from) -> named(lake, namespace).children(namespace, from));
  }

  /** Later pages read the first one's commit, so that they fit together. */
  private Paging.Result<Entry> page(
      Access access,
      String revision,
      Name namespace,
      Search search,
      Paging paging,
      BiFunction<Lake, Bytes, Stream<Entry>> listing) {
    Sight current = revisions.sights().look(access, revision);
    Optional<Map.Entry<Hash, Bytes>> position =
        paging.position(in -> Map.entry(in.hash(), in.bytes()));
    Sight sight =
        position.map(pinned -> revisions.sights().pinned(current, pinned.getKey())).orElse(current);
    return paging.search(
        listing
            .apply(
                sight.requireWayInto(namespace),
                position.map(Map.Entry::getValue).orElse(Bytes.EMPTY))
            .filter(sight.scope()::lists),
        entry -> search.finds(entry.name().toString()),
        entry -> new Encoder().hash(sight.commit().id()).bytes(entry.nameKey()));
  }

  /** A namespace that only lies on the way to what the caller may read shows none. */
  public Map<String, String> properties(Access access, String revision, Name name) {
    Sight sight = revisions.sights().look(access, revision);
    Entry namespace = sight.requireWayInto(name).require(EntryKind.NAMESPACE, name);
    return sight.scope().covers(name) ? namespace.properties() : Map.of();
  }

  /** Creates a namespace, and those above it that are missing. */
  public void create(WriteContext context, Name name, Map<String, String> properties) {
    if (name.isTop()) {
      throw CatalogException.invalid("A namespace needs a name");
    }
    context.requireWrite(EntryKind.NAMESPACE, name);
    name.checkNew(EntryKind.NAMESPACE, limits);
    Content content = checked(properties);
    committer.commit(
        context,
        lockOf(name),
        draft -> {
          draft.requireFree(EntryKind.NAMESPACE, name);
          draft.create(EntryKind.NAMESPACE, Entry.namespaceId(name), name, content);
          createAbove(name, draft);
          draft.describe("Create namespace " + name);
          return "";
        });
  }

  /** Adds the missing namespaces that a name lies in. */
  static void createAbove(Name name, Draft draft) {
    for (Name above = name.parent();
        !above.isTop() && draft.find(EntryKind.NAMESPACE, above).isEmpty();
        above = above.parent()) {
      UUID id = Entry.namespaceId(above);
      if (!draft.changes(id)) {
        draft.create(EntryKind.NAMESPACE, id, above, new Content.Properties(Map.of()));
      }
    }
  }

  /** Sets and removes properties, and returns those of the removals that were not there. */
  public List<String> updateProperties(
      WriteContext context, Name name, Map<String, String> updates, List<String> removals) {

    context.requireWrite(EntryKind.NAMESPACE, name);
    String presence =
        committer.commit(
            context,
            lockOf(name),
            draft -> {
              Entry namespace = draft.require(EntryKind.NAMESPACE, name);
              Map<String, String> properties = new HashMap<>(namespace.properties());
              properties.putAll(updates);
              removals.forEach(properties::remove);
              if (!properties.equals(namespace.properties())) {
                draft.update(namespace, name, checked(properties));
                draft.describe("Change the properties of namespace " + name);
              }
              return removals.stream()
                  .map(key -> namespace.properties().containsKey(key) ? "1" : "0")
                  .collect(Collectors.joining());
            });
    return IntStream.range(0, removals.size())
        .filter(i -> presence.charAt(i) == '0')
        .mapToObj(removals::get)
        .toList();
  }

  public void drop(WriteContext context, Name name) {
    context.requireWrite(EntryKind.NAMESPACE, name);
    committer.commit(
        context,
        lockOf(name),
        draft -> {
          Entry namespace = draft.require(EntryKind.NAMESPACE, name);
          Optional<Entry> inside = draft.head().descendants(name, Bytes.EMPTY).findFirst();
          if (inside.isPresent()) {
            throw new CatalogException(
                ErrorCode.NAMESPACE_NOT_EMPTY,
                "Namespace %s is not empty: it holds the %s %s"
                    .formatted(name, inside.get().kind(), inside.get().name()));
          }
          draft.requireNothingInside(name, Set.of());
          draft.drop(namespace);
          draft.describe("Drop namespace " + name);
          return "";
        });
  }

  /**
   * Moves a namespace and all inside it in one commit. A namespace's id follows from its name, so
   * to a merge this is a drop, a creation, and a rename of each table and view.
   */
  public Commit rename(WriteContext context, Name from, Name to) {
    context.requireWrite(EntryKind.NAMESPACE, from);
    context.requireWrite(EntryKind.NAMESPACE, to);
    if (to.isWithin(from) && !to.equals(from)) {
      throw CatalogException.invalid("Cannot move the namespace %s into itself".formatted(from));
    }
    List<Bytes> locks =
        subtree(revisions.lake(context.revision()), from).stream().map(Entry::nameKey).toList();
    Function<Draft, Name> operation =
        draft -> {
          draft.requireFree(EntryKind.NAMESPACE, to);
          Set<Bytes> leaving = new HashSet<>();
          for (Entry listed : subtree(draft.head(), from)) {
            List<String> parts = new ArrayList<>(to.parts());
            listed.name().parts().stream().skip(from.parts().size()).forEach(parts::add);
            move(draft, draft.require(listed.kind(), listed.name()), new Name(parts));
            leaving.add(listed.nameKey());
          }
          createAbove(to, draft);
          draft.requireNothingInside(from, leaving);
          draft.describe("Rename namespace %s to %s".formatted(from, to));
          return to;
        };
    return committer.write(context, locks, operation).commit().orElseThrow();
  }

  private List<Entry> subtree(Lake lake, Name namespace) {
    List<Entry> entries =
        Stream.concat(
                Stream.of(lake.requireNamespace(namespace)),
                lake.descendants(namespace, Bytes.EMPTY))
            .toList();
    limits.check(Limit.TRANSACTION_TABLES, entries.size(), "The number of entries to rename");
    return entries;
  }

  private void move(Draft draft, Entry entry, Name name) {
    name.checkNew(entry.kind(), limits);
    if (entry.kind() == EntryKind.NAMESPACE) {
      draft.drop(entry);
      draft.create(EntryKind.NAMESPACE, Entry.namespaceId(name), name, entry.content());
    } else {
      draft.update(entry, name, entry.content());
    }
  }

  /** As {@link #existing}, for a name that a person typed: the error suggests the nearest. */
  private static Lake named(Lake lake, Name namespace) {
    if (!namespace.isTop()) {
      lake.requireNamespace(namespace);
    }
    return lake;
  }

  private static Lake existing(Lake lake, Name namespace) {
    if (!namespace.isTop()) {
      lake.require(EntryKind.NAMESPACE, namespace);
    }
    return lake;
  }

  Content checked(Map<String, String> properties) {
    if (properties.values().stream().anyMatch(Objects::isNull)) {
      throw CatalogException.invalid("A property's value cannot be null");
    }
    limits.check(
        Limit.NAMESPACE_PROPERTIES_BYTES,
        new Encoder().textMap(properties).toBytes().length(),
        "The properties' size in bytes");
    return new Content.Properties(properties);
  }

  private static List<Bytes> lockOf(Name name) {
    return List.of(Keys.ofName(EntryKind.NAMESPACE, name));
  }
}
