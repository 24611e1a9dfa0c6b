package io.moraine.core.merge;

import static java.util.Objects.requireNonNullElse;

import io.moraine.core.audit.Auditor;
import io.moraine.core.audit.Proposal;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.Lake;
import io.moraine.core.error.CatalogException;
import io.moraine.core.ref.ExpectedCommit;
import io.moraine.core.revision.Origins;
import io.moraine.core.revision.Revisions;
import io.moraine.core.revision.Sight;
import io.moraine.core.write.Clearance;
import io.moraine.core.write.Committer;
import io.moraine.core.write.Draft;
import io.moraine.core.write.Rewrite;
import io.moraine.core.write.WriteContext;
import io.moraine.format.merge.Isolation;
import io.moraine.format.merge.MergeInput.Purpose;
import io.moraine.format.merge.Rule;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Change;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.graph.History;
import io.moraine.versionstore.ref.Ref;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Revert, cherry-pick and rebase: single commits, on the engine that merges. */
public final class Picks {

  /** Properties that say how a commit itself passed the gate. */
  private static final Set<String> OF_ONE_COMMIT =
      Set.of(
          Auditor.CHECKS_PROPERTY,
          Clearance.OVERRIDE_PROPERTY,
          Origins.IMPORTED_FROM,
          Origins.IMPORTED_COMMIT,
          Origins.IMPORT_LEFT_OUT,
          Origins.PREVIEW_FOR,
          Origins.PREVIEW_OF);

  private final History history;
  private final Revisions revisions;
  private final Committer committer;
  private final Workbench bench;

  public Picks(History history, Revisions revisions, Committer committer, Workbench bench) {
    this.history = history;
    this.revisions = revisions;
    this.committer = committer;
    this.bench = bench;
  }

  /** Undoes a commit of the branch, or all that a merge brought to its target, as a new commit. */
  public MergeOutcome revert(WriteContext context, MergeOptions options) {
    Sight source = wholeCommit(context, options);
    Commit commit = source.commit();
    // Rows that came later are what a revert is meant to keep, wherever they landed.
    return applyOne(
        context,
        options,
        source,
        Purpose.REVERT,
        Isolation.SNAPSHOT,
        draft -> {
          if (!isAncestor(commit.id(), draft.branch().commit())) {
            throw CatalogException.invalid(
                    "The commit %s is not in the history of %s"
                        .formatted(commit.id().abbreviated(), draft.branch().name()))
                .withHint("Name a branch that has it with --ref.");
          }
          draft.describe(
              "Revert \"%s\"\n\nThis undoes commit %s."
                  .formatted(commit.info().subject(), commit.id()));
          draft.setProperty(Origins.REVERTS, commit.id().toString());
        });
  }

  /** Does a commit again on a branch. A later merge of its own branch knows that it is there. */
  public MergeOutcome cherryPick(WriteContext context, MergeOptions options) {
    Sight source = pickable(context, options);
    Commit commit = source.commit();
    return applyOne(
        context,
        options,
        source,
        Purpose.PICK,
        Isolation.PARTITION,
        draft -> describePick(draft, commit));
  }

  /**
   * Does several commits again on a branch, in order: all or none. They are built aside and the
   * branch is then moved to the last, so the gate takes this for a rebase.
   *
   * @param options of the last commit, without resolutions
   */
  public MergeOutcome cherryPickAll(
      WriteContext context, List<String> earlier, MergeOptions options) {
    Sight last = pickable(context, options);
    List<Commit> commits =
        Stream.concat(
                earlier.stream().map(id -> pickable(context, MergeOptions.of(id))), Stream.of(last))
            .map(Sight::commit)
            .toList();
    Commit start = revisions.commit(revisions.requireBranch(context.revision()).commit());
    Permit permit = new Permit(last, context.revision(), Permit.Intent.EDIT_OWN);
    return committer.rewrite(
        context,
        start,
        rewrite -> {
          ExpectedCommit.check(
              context.revision(), rewrite.branch().commit(), start.id().toString());
          MergeOutcome outcome =
              pickAll(
                  commits,
                  Purpose.PICK,
                  commit -> context.caller().name(),
                  permit,
                  options,
                  rewrite);
          if (outcome.status() == MergeOutcome.Status.CONFLICTED || options.dryRun()) {
            return outcome;
          } else if (outcome.steps().isEmpty()) {
            return new MergePlan(history)
                .toOutcome(
                    MergeOutcome.Status.ALREADY_MERGED,
                    last.commit().id(),
                    start.id(),
                    permit.readable());
          }
          return outcome.landed(
              start.id(),
              rewrite.publish(context.caller(), "Pick %d commits".formatted(commits.size())));
        });
  }

  private Sight pickable(WriteContext context, MergeOptions options) {
    Sight source = wholeCommit(context, options);
    if (source.commit().parents().size() > 1) {
      throw CatalogException.invalid(
              "The commit %s is a merge".formatted(source.commit().id().abbreviated()))
          .withHint("Pick the commits that it brought, or merge its second parent.");
    }
    return source;
  }

  /** Makes the branch's own commits again on top of a revision, and moves it there: all or none. */
  public MergeOutcome rebase(WriteContext context, MergeOptions options) {
    Sight source = Permit.look(revisions.sights(), context, options, List.of());
    Commit onto = source.commit();
    Permit permit = new Permit(source, context.revision(), Permit.Intent.UPDATE_OWN);
    return committer.rewrite(
        context,
        onto,
        rewrite -> {
          Ref branch = rewrite.branch();
          ExpectedCommit.check(branch.name().value(), branch.commit(), options.expectedTarget());
          revisions.sights().requireNothingGained(source, branch.name().value(), branch.commit());
          Deque<Commit> own = new ArrayDeque<>();
          if (history
              .commits()
              .compare(branch.commit(), onto.id(), own::addFirst, unseen -> {})
              .equals(List.of(onto))) {
            return new MergePlan(history)
                .toOutcome(
                    MergeOutcome.Status.ALREADY_MERGED,
                    onto.id(),
                    branch.commit(),
                    permit.readable());
          }
          MergeOutcome outcome =
              pickAll(
                  own, Purpose.REBASE, commit -> commit.info().author(), permit, options, rewrite);
          if (options.dryRun() || outcome.status() == MergeOutcome.Status.CONFLICTED) {
            return outcome;
          }
          return outcome.landed(
              branch.commit(),
              rewrite.publish(context.caller(), "Rebase onto " + options.source()));
        });
  }

  private MergeOutcome pickAll(
      Collection<Commit> commits,
      Purpose purpose,
      Function<Commit, String> authorOf,
      Permit permit,
      MergeOptions options,
      Rewrite rewrite) {
    MergePlan total = new MergePlan(history);
    for (Commit commit : commits) {
      Workbench.Attempt attempt = bench.begin(rewrite.nextDraft());
      if (commit.parents().size() > 1) {
        refuseResolutions(commit, attempt.plan());
      } else {
        plan(
            commit,
            purpose,
            requireNonNullElse(options.isolation(), Isolation.PARTITION),
            Map.of(),
            attempt);
        bench.checkNames(attempt);
      }
      permit.check(attempt.plan());
      total.addAll(attempt.plan());
      if (total.hasConflicts()) {
        if (!options.dryRun()) {
          committer.activity().mergeConflicted();
        }
        break;
      }
      bench.apply(attempt);
      describePick(attempt.draft(), commit);
      rewrite.append(attempt.draft(), authorOf.apply(commit));
    }
    return total.toOutcome(
        MergeOutcome.Status.MERGEABLE,
        permit.source().commit().id(),
        rewrite.branch().commit(),
        permit.readable());
  }

  /** A rebase drops merge commits, which is harmless unless one chose a side. */
  private void refuseResolutions(Commit merge, MergePlan plan) {
    Lake lake = revisions.lake(merge.id());
    for (UUID id : parentOf(merge).changedIds(lake)) {
      Entry entry = lake.byId(id).orElseThrow();
      if (history.changes().get(entry.change()).change().kind() != Change.Kind.MERGE) {
        plan.add(
            new MergeConflict(
                entry.kind(),
                entry.name(),
                Rule.RESOLVED,
                "A merge on the branch chose one side with --ours or --theirs, which a rebase would"
                    + " lose",
                null,
                merge.id(),
                "Merge instead of rebasing."));
      }
    }
  }

  private MergeOutcome applyOne(
      WriteContext context,
      MergeOptions options,
      Sight source,
      Purpose purpose,
      Isolation byDefault,
      Consumer<Draft> prepare) {
    Commit commit = source.commit();
    Lake lake = revisions.lake(commit.id());
    Lake target = revisions.head(revisions.requireBranch(context.revision()));
    return bench.run(
        context,
        options,
        source,
        options.proposing(
            purpose == Purpose.REVERT ? Proposal.Kind.REVERT : Proposal.Kind.PICK,
            commit.id(),
            List.of()),
        Workbench.nameKeys(target, parentOf(commit).changedIds(lake)),
        attempt -> {
          prepare.accept(attempt.draft());
          plan(
              commit,
              purpose,
              requireNonNullElse(options.isolation(), byDefault),
              Workbench.resolvedIds(options, attempt.draft().head(), lake, parentOf(commit)),
              attempt);
          return !attempt.plan().steps().isEmpty();
        });
  }

  private void plan(
      Commit commit,
      Purpose purpose,
      Isolation isolation,
      Map<UUID, MergeSide> resolved,
      Workbench.Attempt attempt) {
    bench.runAll(
        new PickPlanner(history, purpose, isolation, attempt)
            .tasks(parentOf(commit), revisions.lake(commit.id()), resolved));
  }

  private static void describePick(Draft draft, Commit commit) {
    draft.describe(commit.info().message());
    commit
        .info()
        .properties()
        .forEach(
            (key, value) -> {
              if (!OF_ONE_COMMIT.contains(key)) {
                draft.setProperty(key, value);
              }
            });
    draft.setProperty(Origins.PICKED_FROM, commit.id().toString());
  }

  /** The new commit repeats this one's message, so the caller must be able to read all of it. */
  private Sight wholeCommit(WriteContext context, MergeOptions options) {
    Sight source = Permit.look(revisions.sights(), context, options, List.of());
    if (source.commit().parents().isEmpty()) {
      throw CatalogException.invalid(
          "'%s' is the catalog's first commit, which changes nothing".formatted(options.source()));
    }
    if (!source.scope().isAll()) {
      revisions
          .sights()
          .changedBy(source.commit())
          .filter(entry -> !source.scope().lists(entry))
          .forEach(entry -> source.require(entry.kind(), entry.name()));
    }
    return source;
  }

  private Lake parentOf(Commit commit) {
    return revisions.lake(commit.parents().get(0));
  }

  private boolean isAncestor(Hash ancestor, Hash descendant) {
    return history.commits().mergeBases(ancestor, descendant).get(0).id().equals(ancestor);
  }
}
