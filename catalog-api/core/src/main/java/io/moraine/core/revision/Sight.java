package io.moraine.core.revision;

import io.moraine.core.access.Access;
import io.moraine.core.access.Grant;
import io.moraine.core.access.Privilege;
import io.moraine.core.access.Scope;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.versionstore.graph.Commit;
import org.jspecify.annotations.Nullable;

/**
 * A revision, and how much of it one caller may read.
 *
 * @param ref whose grants gave the scope; null for a commit that was named by its id
 */
public record Sight(Access access, Revision revision, Scope scope, @Nullable String ref) {
  /** All of the revision, with what is hidden from the caller. */
  public Lake lake() {
    return revision.lake();
  }

  public Commit commit() {
    return revision.commit();
  }

  /** Denies a name outside the scope whether or not anything has it, and returns the lake. */
  public Lake require(EntryKind kind, Name name) {
    return require(kind.namespaceOf(name));
  }

  public Lake require(Name namespace) {
    if (!scope.covers(namespace)) {
      throw denial(namespace);
    }
    return lake();
  }

  /** Requires that the namespace can be listed, if only for some of what is below it. */
  public Lake requireWayInto(Name namespace) {
    return scope.leadsThrough(namespace) ? lake() : require(namespace);
  }

  public CatalogException denial(Name namespace) {
    return ref != null
        ? access.denial(new Grant(Privilege.READ, new Glob(ref), namespace))
        : access.denial(
            "the grant read on a ref that has the commit %s, in %s"
                .formatted(commit().id().abbreviated(), Grant.describe(namespace)));
  }
}
