package io.moraine.core.revision;

import io.moraine.core.access.Access;
import io.moraine.core.access.Grant;
import io.moraine.core.access.Privilege;
import io.moraine.core.access.Scope;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Change;
import io.moraine.versionstore.graph.ChangeRecord;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.graph.CommitInfo;
import io.moraine.versionstore.graph.History;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves revisions for a caller. One that starts from a ref's name has that name's grants. A
 * commit that is named by its id has those of every ref whose history it is in.
 */
public final class Sights {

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
    Supplier<CatalogException> unknown =
        () ->
            access.denial(
                "a grant of read on a ref or commit '%s', if there is one".formatted(start));
    Revision revision;
    try {
      revision = revisions.resolve(text);
    } catch (CatalogException e) {
      throw e.code() == ErrorCode.REF_NOT_FOUND && access.scope(Privilege.READ, ref).isEmpty()
          ? unknown.get()
          : e;
    }
    if (revision.ref().isEmpty()) {
      return byId(access, revision);
    } else if (access.scope(Privilege.READ, ref).isEmpty()) {
      throw unknown.get();
    }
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

  /**
   * Notes commits that were just found behind a revision, so that the next page need not search.
   */
  public void noteBehind(Sight asked, List<Hash> commits) {
    if (!asked.access().readsEverything()) {
      commits.forEach(commit -> ancestry.noteAncestor(asked.commit().id(), commit));
    }
  }

  public boolean isBehind(Sight asked, Commit commit) {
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
    // One ref is quicker to search than all that match a pattern.
    List<Grant> grants =
        access.grants().stream()
            .sorted(Comparator.comparing(grant -> !grant.refs().isLiteral()))
            .toList();
    // A preview is on no ref. It shows what the caller may read of both its target and its source.
    Scope limit = Scope.ALL;
    for (Optional<Commit> next = history.findCommit(id); next.isPresent(); ) {
      Commit commit = next.get();
      for (Grant grant : grants) {
        if (!found.covers(grant.namespace()) && ancestry.isOnSome(grant.refs(), commit)) {
          found = found.or(limit.and(new Scope(Set.of(grant.namespace()))));
        }
      }
      Map<String, String> properties = commit.info().properties();
      String target = properties.get(Origins.PREVIEW_FOR);
      if (target == null) {
        break;
      }
      limit = limit.and(access.scope(Privilege.READ, target));
      next =
          Optional.ofNullable(properties.get(Origins.PREVIEW_OF))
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
    Lake target = revisions.lake(head);
    for (UUID id : target.changedIds(source.lake())) {
      UUID theirs = source.lake().byId(id).orElseThrow().change();
      List<ChangeRecord> news =
          target
              .byId(id)
              .map(ours -> history.changes().onlyRight(ours.change(), theirs))
              .orElseGet(() -> history.changes().log(List.of(theirs), Integer.MAX_VALUE).items());
      for (ChangeRecord record : news) {
        Entry version = Entry.decode(record.change().value());
        // What a merge made of two versions is no news beside them.
        if (record.change().kind() != Change.Kind.MERGE
            && there.covers(version)
            && !source.scope().lists(version)) {
          throw source.denial(version.kind().namespaceOf(version.name()));
        }
      }
    }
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

  /** Whether neither a commit nor one whose message it repeats is about anything out of scope. */
  public boolean isOpen(Scope scope, Commit commit) {
    for (Commit next = commit; !scope.isAll(); ) {
      if (!concernsOnly(scope, next)) {
        return false;
      }
      Map<String, String> properties = next.info().properties();
      String original =
          properties.getOrDefault(Origins.PICKED_FROM, properties.get(Origins.REVERTS));
      if (original == null) {
        break;
      }
      Optional<Commit> found = history.findCommit(Hash.parse(original));
      if (found.isEmpty()) {
        return false;
      }
      next = found.get();
    }
    return true;
  }

  private boolean concernsOnly(Scope scope, Commit commit) {
    if (commit.parents().isEmpty()) {
      return true;
    }
    String cloned = commit.info().properties().get(Origins.CLONED_FROM);
    return !revisions.fence().isExpired(commit.id())
        && !commit.info().properties().containsKey(Origins.IMPORT_LEFT_OUT)
        && !revisions.fence().isExpired(commit.parents().get(0))
        && (cloned == null
            || scope.covers(
                EntryKind.TABLE, Name.parse(cloned.substring(0, cloned.lastIndexOf('@')))))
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
