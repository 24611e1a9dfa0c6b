package io.moraine.core.keyed;

import io.moraine.core.access.Access;
import io.moraine.core.access.Privilege;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.ref.RefManager;
import io.moraine.core.revision.Revision;
import io.moraine.core.revision.Revisions;
import io.moraine.core.revision.Sight;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.graph.History;
import io.moraine.versionstore.ref.Ref;
import java.util.List;
import java.util.Optional;

/** Resolves addresses for a caller. */
public final class Places {
  private final History history;
  private final Revisions revisions;
  private final RefManager refs;

  public Places(History history, Revisions revisions, RefManager refs) {
    this.history = history;
    this.revisions = revisions;
    this.refs = refs;
  }

  /** A ref's grants reach only its own history, so a commit that is not in it is not found. */
  public Place find(Access access, Address address) {
    if (address.ref() == null) {
      return detached(access, address);
    }
    Ref ref = refs.get(access, address.ref());
    String name = ref.name().value();
    Hash commit = commitOn(ref, address).id();
    Revision revision =
        commit.equals(ref.commit())
            ? new Revision(revisions.head(ref), Optional.of(ref))
            : new Revision(revisions.lake(commit), Optional.empty());
    return new Place(ref, new Sight(access, revision, access.scope(Privilege.READ, name), name));
  }

  /** The same for a commit that need not be retained, such as the end of a log. */
  public Commit commit(Access access, Address address) {
    return address.ref() == null
        ? detached(access, address).sight().commit()
        : commitOn(refs.get(access, address.ref()), address);
  }

  private Commit commitOn(Ref ref, Address address) {
    String digits = address.digits();
    if (digits == null) {
      return walk(revisions.commit(ref.commit()), address.steps());
    }
    List<Commit> matches =
        history.commitsStartingWith(digits, 2).stream()
            .filter(commit -> leadsTo(ref.commit(), commit))
            .toList();
    if (matches.size() > 1) {
      throw new CatalogException(
          ErrorCode.AMBIGUOUS_REVISION, "More than one commit starts with '%s'".formatted(digits));
    } else if (matches.isEmpty()) {
      throw new CatalogException(
          ErrorCode.REF_NOT_FOUND,
          "There is no commit '%s' in the history of %s".formatted(digits, ref.name()));
    }
    return walk(matches.get(0), address.steps());
  }

  private boolean leadsTo(Hash head, Commit wanted) {
    return head.equals(wanted.id()) || history.commits().onlyRight(head, wanted.id()).isEmpty();
  }

  private Place detached(Access access, Address address) {
    String digits = address.digits();
    if (digits == null) {
      throw CatalogException.invalid("A reference needs a name or a hash");
    }
    Sight start = revisions.sights().look(access, digits);
    if (start.revision().ref().isPresent()) {
      throw new CatalogException(
              ErrorCode.AMBIGUOUS_REVISION, "'%s' is also the name of a ref".formatted(digits))
          .withHint("Give more of the commit's digits.");
    }
    return new Place(
        null,
        address.steps().isEmpty()
            ? start
            : revisions
                .sights()
                .look(access, walk(start.commit(), address.steps()).id().toString()));
  }

  private Commit walk(Commit start, List<Address.Step> steps) {
    Commit commit = start;
    for (Address.Step step : steps) {
      if (step instanceof Address.Back back) {
        for (long left = back.commits(); left > 0; left--) {
          commit = parent(commit, 1);
        }
      } else if (step instanceof Address.Parent parent) {
        commit = parent(commit, parent.number());
      } else if (step instanceof Address.AsOf asOf) {
        while (commit.timeMillis() > asOf.timeMillis()) {
          commit = parent(commit, 1);
        }
      }
    }
    return commit;
  }

  private Commit parent(Commit commit, long number) {
    if (number < 1 || number > commit.parents().size()) {
      throw new CatalogException(
          ErrorCode.REF_NOT_FOUND,
          commit.parents().isEmpty()
              ? "The reference goes back past the first commit"
              : "The commit %s has no parent %d".formatted(commit.id().abbreviated(), number));
    }
    return revisions.commit(commit.parents().get((int) number - 1));
  }
}
