package io.moraine.core.keyed;

import io.moraine.core.access.Scope;
import io.moraine.core.entry.Entries;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.revision.Sight;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.ref.Ref;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A commit, and how much of it a caller may read.
 *
 * @param ref in whose history it was asked for; null if it was named by its id alone
 */
public record Place(@Nullable Ref ref, Sight sight) {
  public Hash commit() {
    return sight.commit().id();
  }

  /** Whether the ref was at this commit when it was looked up. */
  boolean isHead() {
    return ref != null && ref.commit().equals(commit());
  }

  /** As a revision. The ref's name may come to stand for a later commit. */
  public String revision() {
    return ref != null && isHead() ? ref.name().value() : commit().toString();
  }

  /** Tables and namespaces have one set of keys. Where both have a name, the table has the key. */
  static Optional<Entry> holder(Entries entries, Name key, Scope scope) {
    return entries
        .occupant(EntryKind.TABLE, key)
        .filter(scope::lists)
        .or(() -> entries.occupant(EntryKind.NAMESPACE, key).filter(scope::lists));
  }

  /** The namespace that a denial of a key names, whether or not anything has the key. */
  static Name namespaceOf(Name key) {
    return key.parts().size() > 1 ? key.parent() : key;
  }
}
