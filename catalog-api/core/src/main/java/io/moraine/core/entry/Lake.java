package io.moraine.core.entry;

import static java.util.Objects.requireNonNull;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.Nearest;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.tree.Difference;
import io.moraine.versionstore.tree.Tree;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every namespace, table and view at one commit. */
public final class Lake extends Entries {
  private final Commit commit;
  private final Tree tree;

  public Lake(Commit commit, Tree tree) {
    this.commit = commit;
    this.tree = tree;
  }

  public Commit commit() {
    return commit;
  }

  @Override
  public @Nullable Bytes get(Bytes key) {
    return tree.get(key);
  }

  /** The entries of one kind directly in a namespace, from a key on. */
  public Stream<Entry> children(EntryKind kind, Name namespace, Bytes from) {
    return scan(Keys.childrenOf(kind, namespace), from).filter(entry -> entry.kind() == kind);
  }

  /** The namespaces directly in a namespace and then its tables and views, from a key on. */
  public Stream<Entry> children(Name namespace, Bytes from) {
    return Stream.concat(
        scan(Keys.childrenOf(EntryKind.NAMESPACE, namespace), from),
        scan(Keys.childrenOf(EntryKind.TABLE, namespace), from));
  }

  /** All namespaces inside a namespace and then all tables and views, from a key on. */
  public Stream<Entry> descendants(Name namespace, Bytes from) {
    return Stream.concat(
        scan(Keys.descendantsOf(EntryKind.NAMESPACE, namespace), from),
        scan(Keys.descendantsOf(EntryKind.TABLE, namespace), from));
  }

  /** The table or view that a person named, or an error that suggests the nearest name. */
  public Entry requireTableOrView(Name name) {
    return occupant(EntryKind.TABLE, name).orElseThrow(() -> notFound(name));
  }

  /** The namespace that a person named, or an error that suggests the nearest name. */
  public Entry requireNamespace(Name name) {
    return find(EntryKind.NAMESPACE, name).orElseThrow(() -> notFound(EntryKind.NAMESPACE, name));
  }

  public CatalogException notFound(Name name) {
    return notFound(EntryKind.TABLE, name);
  }

  private CatalogException notFound(EntryKind kind, Name name) {
    Stream<String> names =
        scan(Keys.descendantsOf(kind, Name.TOP), Bytes.EMPTY).map(entry -> entry.name().toString());
    return kind.notFound(name)
        .withHint(Nearest.hint(name.toString(), names, "`moraine tables` lists them."));
  }

  /** The names, from a key on, that hold something else in the other lake. */
  public Stream<Difference> changedNames(Lake other, Bytes from) {
    return tree.diff(other.tree, from).takeWhile(difference -> Keys.isNameKey(difference.key()));
  }

  /** The ids whose entries are at another version in another lake, which must have them. */
  public Set<UUID> changedIds(Lake other) {
    return tree.diff(other.tree, Bytes.EMPTY)
        .filter(difference -> difference.after() != null)
        .map(
            difference ->
                Keys.isNameKey(difference.key())
                    ? Entry.decode(requireNonNull(difference.after())).id()
                    : Keys.idOf(difference.key()))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private Stream<Entry> scan(Bytes prefix, Bytes from) {
    return tree.scan(prefix, from).map(stored -> Entry.decode(stored.value()));
  }
}
