package io.moraine.versionstore.commit;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.tree.Tree;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What must hold of a branch at the moment that a commit lands on it. */
public sealed interface Precondition {
  boolean holds(Ref branch, Tree tree);

  /** A key has this value, or is absent when it is null. Other keys' writers do not conflict. */
  record KeyIs(Bytes key, @Nullable Bytes value) implements Precondition {
    @Override
    public boolean holds(Ref branch, Tree tree) {
      return Objects.equals(tree.get(key), value);
    }
  }

  /**
   * No key starts with the prefix, other than these, such as those that the commit itself removes.
   */
  record NothingUnder(Bytes prefix, Set<Bytes> except) implements Precondition {
    @Override
    public boolean holds(Ref branch, Tree tree) {
      return tree.scan(prefix, prefix).allMatch(entry -> except.contains(entry.key()));
    }
  }

  /** The branch is at exactly this commit. */
  record HeadIs(Hash commit) implements Precondition {
    @Override
    public boolean holds(Ref branch, Tree tree) {
      return branch.commit().equals(commit);
    }
  }

  /** The branch was neither reset nor created anew: what was in its history still is. */
  record LineageIs(long lineage) implements Precondition {
    @Override
    public boolean holds(Ref branch, Tree tree) {
      return branch.lineage() == lineage;
    }
  }
}
