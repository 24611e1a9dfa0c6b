package io.moraine.core.revision;

import io.moraine.core.access.Access;
import io.moraine.core.access.Grant;
import io.moraine.core.access.Privilege;
import io.moraine.core.access.Scope;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Change;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.graph.CommitInfo;
import io.moraine.versionstore.graph.History;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves revisions for a caller. One that starts from a ref's name has that name's grants. A
 * commit that is named by its id has those of every ref whose history it is in.
 */
public final class Sights {
  /** The commit property that names the branch for which a preview was made. */
  public static final String PREVIEW_FOR = "preview-for";

  /** The commit property that names a preview's source, where that is not its second parent. */
  public static final String PREVIEW_OF = "preview-of";

  /** Stands in for a message that may name what the caller may not read. */
  public static final String HIDDEN_MESSAGE = "(hidden: it may concern what you may not read)";

  private final Revisions revisions;
  private final History history;
  private final Ancestry ancestry;

  Sights(Revisions revisions, VersionStore store) {
    this.revisions = revisions;
    this.history = store.history();
    this.ancestry = new Ancestry(store.refs(), history);
  }

  /** Denies a ref on which the caller has no grant, whether or not it exists. */
  public Sight look(Access access, String text) {
    if (access.readsEverything()) {
      return new Sight(access, revisions.resolve(text), Scope.ALL, null);
    }
    String start = text.split("~", 2)[0];
    String ref = start.split("@", 2)[0];
    if (!Revisions.couldBeCommitId(start) || access.grants().isEmpty()) {
      access.requireSome(Privilege.READ, ref);
      return new Sight(access, revisions.resolve(text), access.scope(Privilege.READ, ref), ref);
    }
    Revision revision = revisions.resolve(text);
    if (revision.ref().isEmpty()) {
      return byId(access, revision);
    }
    access.requireSome(Privilege.READ, ref);
    return new Sight(access, revision, access.scope(Privilege.READ, ref), ref);
  }

  /** The revision, or on a later page the commit that it was on the first. */
  public Sight look(Access access, String text, Optional<Hash> pinned) {
    return pinned
        .map(
            commit -> {
              // The revision itself may be gone by now, which matters only if its grants are
              // needed.
              Sight byToken =
                  new Sight(
                      access,
                      new Revision(revisions.pinnedLake(commit), Optional.empty()),
                      Scope.ALL,
                      null);
              return access.readsEverything() ? byToken : pinned(look(access, text), commit);
            })
        .orElseGet(() -> look(access, text));
  }

  /** The commit that a page token pins. Anyone can write a token, so it proves nothing. */
  public Sight pinned(Sight asked, Hash commit) {
    Revision revision = new Revision(revisions.pinnedLake(commit), Optional.empty());
    return isBehind(asked, revision.commit())
        ? new Sight(asked.access(), revision, asked.scope(), asked.ref())
        : byId(asked.access(), revision);
  }

  /** The scope at a commit that a page token names, and that may be past retention. */
  public Scope pinnedScope(Sight asked, Commit commit) {
    Scope scope = isBehind(asked, commit) ? asked.scope() : scopeAt(asked.access(), commit.id());
    if (scope.isEmpty()) {
      throw denial(asked.access(), commit);
    }
    return scope;
  }

  private boolean isBehind(Sight asked, Commit commit) {
    return asked.access().readsEverything() || ancestry.leadsTo(asked.commit().id(), commit);
  }

  private Sight byId(Access access, Revision revision) {
    Scope scope = scopeAt(access, revision.commit().id());
    if (scope.isEmpty()) {
      throw denial(access, revision.commit());
    }
    return new Sight(access, revision, scope, null);
  }

  private static CatalogException denial(Access access, Commit commit) {
    return access.denial(
        "a grant of read on a ref that has the commit " + commit.id().abbreviated());
  }

  /** What a caller may read at a commit, which need not be stored any more. */
  public Scope scopeAt(Access access, Hash id) {
    if (access.readsEverything()) {
      return Scope.ALL;
    }
    Scope found = access.scopeEverywhere();
    // A preview is on no ref. It shows what the caller may read of both its target and its source.
    Scope limit = Scope.ALL;
    for (Optional<Commit> next = history.findCommit(id); next.isPresent(); ) {
      Commit commit = next.get();
      for (Grant grant : access.grants()) {
        if (!found.covers(grant.namespace()) && ancestry.isOnSome(grant.refs(), commit)) {
          found = found.or(limit.and(new Scope(Set.of(grant.namespace()))));
        }
      }
      Map<String, String> properties = commit.info().properties();
      String target = properties.get(PREVIEW_FOR);
      if (target == null) {
        break;
      }
      limit = limit.and(access.scope(Privilege.READ, target));
      next =
          Optional.ofNullable(properties.get(PREVIEW_OF))
              .map(Hash::parse)
              .or(() -> commit.parents().stream().skip(1).findFirst())
              .flatMap(history::findCommit);
    }
    return found;
  }

  /**
   * Refuses to put a revision on a ref where the caller would read more of it, or of its history,
   * than it may now.
   *
   * @param head what the ref has already; null if it is new
   */
  public void requireNothingGained(Sight source, String ref, @Nullable Hash head) {
    Scope there = source.access().scope(Privilege.READ, ref);
    Optional<Name> gained = there.beyond(source.scope());
    if (gained.isEmpty()) {
      return;
    } else if (head == null) {
      throw source.denial(gained.get());
    }
    for (Commit commit : history.commits().onlyRight(head, source.commit().id())) {
      if (revisions.fence().isExpired(commit.id())
          || revisions.fence().isExpired(commit.parents().get(0))) {
        throw source.denial(gained.get());
      }
      // What a merge made of two versions is no news beside them, and they are looked at too.
      newsOf(commit)
          .filter(entry -> there.covers(entry) && !source.scope().lists(entry))
          .findFirst()
          .ifPresent(
              entry -> {
                throw source.denial(entry.kind().namespaceOf(entry.name()));
              });
    }
  }

  private Stream<Entry> newsOf(Commit commit) {
    return revisions
        .lake(commit.parents().get(0))
        .changedNames(revisions.lake(commit.id()), Bytes.EMPTY)
        .flatMap(difference -> Stream.ofNullable(difference.after()))
        .map(Entry::decode)
        .filter(
            entry -> history.changes().get(entry.change()).change().kind() != Change.Kind.MERGE);
  }

  /** The commit, without its message and properties if they may name what is out of scope. */
  public Commit shown(Scope scope, Commit commit) {
    return isOpen(scope, commit)
        ? commit
        : new Commit(
            commit.id(),
            commit.parents(),
            commit.root(),
            commit.generation(),
            commit.timeMillis(),
            CommitInfo.of(commit.info().author(), HIDDEN_MESSAGE));
  }

  /** Whether a commit is known to have changed nothing out of scope. */
  public boolean isOpen(Scope scope, Commit commit) {
    if (scope.isAll() || commit.parents().isEmpty()) {
      return true;
    }
    return !revisions.fence().isExpired(commit.id())
        && !revisions.fence().isExpired(commit.parents().get(0))
        && changedBy(commit).allMatch(scope::lists);
  }

  /** The entries that a commit changed from its first parent, as they were and as they became. */
  public Stream<Entry> changedBy(Commit commit) {
    return revisions
        .lake(commit.parents().get(0))
        .changedNames(revisions.lake(commit.id()), Bytes.EMPTY)
        .flatMap(difference -> Stream.of(difference.before(), difference.after()))
        .filter(Objects::nonNull)
        .map(Entry::decode);
  }
}
