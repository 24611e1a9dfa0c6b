package io.moraine.core.revision;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.moraine.core.policy.Glob;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.graph.History;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.Refs;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds out whether a commit is in the history of a ref that matches a pattern. */
final class Ancestry {
  private static final int MAX_CACHED = 50_000;

  private record Question(Hash commit, Glob refs) {}

  private final Refs refs;
  private final History history;

  /** A ref that had the commit. It still has it while its lineage is the same. */
  private final Cache<Question, Ref> witnesses =
      Caffeine.newBuilder().maximumSize(MAX_CACHED).executor(Runnable::run).build();

  Ancestry(Refs refs, History history) {
    this.refs = refs;
    this.history = history;
  }

  boolean isOnSome(Glob pattern, Commit commit) {
    Question question = new Question(commit.id(), pattern);
    Ref known = witnesses.getIfPresent(question);
    if (known != null
        && refs.find(known.name()).filter(now -> now.lineage() == known.lineage()).isPresent()) {
      return true;
    }
    Set<Hash> searched = new HashSet<>();
    Optional<Ref> witness =
        RefScans.matching(refs, pattern, "")
            .filter(ref -> leadsTo(ref.commit(), commit, searched))
            .findFirst();
    witness.ifPresent(ref -> witnesses.put(question, ref));
    return witness.isPresent();
  }

  boolean leadsTo(Hash start, Commit wanted) {
    return leadsTo(start, wanted, new HashSet<>());
  }

  private boolean leadsTo(Hash start, Commit wanted, Set<Hash> searched) {
    Deque<Hash> open = new ArrayDeque<>(List.of(start));
    while (!open.isEmpty()) {
      Hash id = open.remove();
      if (id.equals(wanted.id())) {
        return true;
      } else if (searched.add(id)) {
        Commit commit = history.commits().get(id);
        if (commit.generation() > wanted.generation()) {
          open.addAll(commit.parents());
        }
      }
    }
    return false;
  }
}
