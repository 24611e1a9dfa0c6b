package io.moraine.core.revision;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.graph.History;
import io.moraine.versionstore.ref.Refs;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds out whether a commit is in the history of a ref that matches a pattern. */
final class Ancestry {
  private static final int MAX_CACHED = 50_000;

  private record Pair(Hash head, Hash commit) {}

  private final Refs refs;
  private final History history;

  /** Whether a head leads to a commit, which never changes. */
  private final Cache<Pair, Boolean> known =
      Caffeine.newBuilder().maximumSize(MAX_CACHED).executor(Runnable::run).build();

  Ancestry(Refs refs, History history) {
    this.refs = refs;
    this.history = history;
  }

  boolean isOnSome(Glob pattern, Commit commit) {
    Set<Hash> searched = new HashSet<>();
    return RefScans.matching(refs, pattern, "")
        .anyMatch(ref -> leadsTo(ref.commit(), commit, searched));
  }

  boolean leadsTo(Hash start, Commit wanted) {
    return leadsTo(start, wanted, new HashSet<>());
  }

  void noteAncestor(Hash head, Hash commit) {
    known.put(new Pair(head, commit), true);
  }

  /** What has been searched must be known not to lead there. */
  private boolean leadsTo(Hash start, Commit wanted, Set<Hash> searched) {
    boolean found = search(start, wanted, searched);
    known.put(new Pair(start, wanted.id()), found);
    return found;
  }

  private boolean search(Hash start, Commit wanted, Set<Hash> searched) {
    Deque<Hash> open = new ArrayDeque<>(List.of(start));
    while (!open.isEmpty()) {
      Hash id = open.remove();
      Boolean answer = known.getIfPresent(new Pair(id, wanted.id()));
      if (id.equals(wanted.id()) || Boolean.TRUE.equals(answer)) {
        return true;
      } else if (answer == null && searched.add(id)) {
        Commit commit = history.commits().get(id);
        if (commit.generation() > wanted.generation()) {
          open.addAll(commit.parents());
        }
      }
    }
    return false;
  }
}
