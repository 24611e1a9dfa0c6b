package io.moraine.core.merge;

import static java.util.Objects.requireNonNullElse;

import io.moraine.core.audit.Auditor;
import io.moraine.core.audit.Proposal;
import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.Lake;
import io.moraine.core.history.Divergence;
import io.moraine.core.merge.MergeStep.Action;
import io.moraine.core.ref.ExpectedCommit;
import io.moraine.core.revision.Revisions;
import io.moraine.core.revision.Sight;
import io.moraine.core.write.Provenance;
import io.moraine.core.write.WriteContext;
import io.moraine.format.merge.Isolation;
import io.moraine.format.merge.MergeInput.Purpose;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.graph.Change;
import io.moraine.versionstore.graph.ChangeRecord;
import io.moraine.versionstore.graph.History;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.Refs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Publishes all of a source's changes on a branch, as one commit with two parents, or none. */
public final class Merges {
  private final History history;
  private final Revisions revisions;
  private final Candidates candidates;
  private final Workbench bench;

  public Merges(History history, Refs refs, Revisions revisions, Workbench bench) {
    this.history = history;
    this.revisions = revisions;
    this.candidates = new Candidates(history, refs, revisions);
    this.bench = bench;
  }

  public MergeOutcome merge(WriteContext context, MergeOptions options) {
    return run(context, options, Auditor.Aim.PUBLISH);
  }

  /** Makes the merge as a preview and runs the built-in checks on it. The target stays as it is. */
  public MergeOutcome audit(WriteContext context, MergeOptions options) {
    return run(context, options, Auditor.Aim.PREVIEW);
  }

  private MergeOutcome run(WriteContext context, MergeOptions options, Auditor.Aim aim) {
    Sight sight = Permit.look(revisions.sights(), context, options, List.of());
    Ref target = revisions.requireBranch(context.revision());
    Lake source = sight.lake();
    ExpectedCommit.check(options.source(), source.commit().id(), options.expectedSource());
    Optional<Set<UUID>> first = candidates.of(target, source);
    List<Bytes> nameKeys = Workbench.nameKeys(revisions.head(target), first.orElse(Set.of()));
    Proposal proposal = options.proposing(Proposal.Kind.MERGE, source.commit().id(), List.of());
    Predicate<Workbench.Attempt> planner =
        attempt -> {
          Ref branch = attempt.draft().branch();
          // While the target only moves forward, an older merge base merely gives more candidates.
          Optional<Set<UUID>> ids =
              branch.lineage() == target.lineage() ? first : candidates.of(branch, source);
          ids.ifPresent(found -> plan(found, sight, options, attempt));
          attempt.draft().describe("Merge %s into %s".formatted(options.source(), branch.name()));
          attempt.draft().setProperty("merge-source", options.source());
          // With nothing to do, the same merge may have landed while this one waited.
          return ids.isPresent()
              && (!attempt.plan().steps().isEmpty()
                  || branch.equals(target)
                  || candidates.of(branch, source).isPresent());
        };
    return aim == Auditor.Aim.PREVIEW
        ? bench.preview(context, options, sight, proposal, planner)
        : bench.run(context, options, sight, proposal, nameKeys, planner);
  }

  private void plan(Set<UUID> ids, Sight sight, MergeOptions options, Workbench.Attempt attempt) {
    Lake source = sight.lake();
    Map<UUID, MergeSide> resolved = Workbench.resolvedIds(options, attempt.draft().head(), source);
    new Declarations(history, sight, attempt).check(options, resolved.keySet());
    Isolation isolation = requireNonNullElse(options.isolation(), Isolation.PARTITION);
    List<Runnable> tasks = new ArrayList<>();
    for (UUID id : Stream.concat(resolved.keySet().stream(), ids.stream()).distinct().toList()) {
      Entry ours = attempt.draft().byId(id).orElse(null);
      Entry theirs = source.byId(id).orElse(null);
      MergeSide side = resolved.get(id);
      tasks.add(
          () -> {
            if ((side == null || !resolve(ours, theirs, side, attempt)) && theirs != null) {
              mergeEntry(ours, theirs, side, isolation, attempt);
            }
          });
    }
    bench.runAll(tasks);
  }

  private void mergeEntry(
      @Nullable Entry ours,
      Entry theirs,
      @Nullable MergeSide chosen,
      Isolation isolation,
      Workbench.Attempt attempt) {
    Provenance provenance = Provenance.of(Change.Kind.MERGE, ours, theirs);
    if (ours == null) {
      attempt
          .plan()
          .add(
              new MergeStep(
                  null,
                  theirs,
                  theirs.isLive() ? Action.ADDED : Action.UNCHANGED,
                  theirs.name(),
                  attempt.versions().whole(theirs, null, null),
                  provenance,
                  List.of()));
      return;
    }
    Unshared unshared = Unshared.between(ours.change(), theirs.change(), history);
    provenance = provenance.omitting(new Change.Omitted(List.of(), unshared.repeated()));
    if (!unshared.theirsHasNothing()) {
      List<Entry> bases = unshared.bases().stream().map(Versions::after).toList();
      new Combiner(
              new Combination(
                  Purpose.MERGE,
                  ours,
                  theirs,
                  bases,
                  unshared,
                  unshared.theirs(),
                  unshared.leftOut(),
                  provenance),
              attempt.versions(),
              attempt.plan(),
              isolation,
              chosen)
          .combine();
    } else if (!unshared.repeated().isEmpty()) {
      attempt
          .plan()
          .add(
              new MergeStep(
                  ours,
                  theirs,
                  Action.UNCHANGED,
                  ours.name(),
                  MergeStep.Next.of(ours.content()),
                  provenance,
                  List.of()));
    }
  }

  /**
   * Keeps one side's whole version, or drops the entry if that side has none. Returns false if the
   * other side has nothing to discard, which leaves a plain merge.
   */
  private boolean resolve(
      @Nullable Entry ours, @Nullable Entry theirs, MergeSide side, Workbench.Attempt attempt) {
    boolean keepsOurs = side == MergeSide.OURS;
    Entry kept = keepsOurs ? ours : theirs;
    Entry lost = keepsOurs ? theirs : ours;
    if (lost == null) {
      return false;
    }
    List<ChangeRecord> discarded =
        kept == null
            ? Divergence.wholeHistory(lost, history)
            : Divergence.between(lost.change(), kept.change(), history).onlyOurs();
    if (!discarded.isEmpty()) {
      MergeStep.Next next =
          kept == null
              ? MergeStep.Next.of(Content.DROPPED)
              : attempt.versions().whole(kept, ours, theirs);
      Provenance provenance =
          Provenance.of(keepsOurs ? Change.Kind.OURS : Change.Kind.THEIRS, ours, theirs);
      attempt
          .plan()
          .add(
              new MergeStep(
                  ours,
                  theirs,
                  keepsOurs ? Action.OURS : Action.THEIRS,
                  requireNonNullElse(kept, lost).name(),
                  next,
                  provenance,
                  discarded));
    }
    return !discarded.isEmpty();
  }
}
