package io.moraine.core.merge;

import io.moraine.core.access.Privilege;
import io.moraine.core.audit.Auditor;
import io.moraine.core.audit.Proposal;
import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.ref.ExpectedCommit;
import io.moraine.core.revision.Fence;
import io.moraine.core.revision.Revisions;
import io.moraine.core.revision.Sight;
import io.moraine.core.revision.Sights;
import io.moraine.core.write.BranchGate;
import io.moraine.core.write.Committer;
import io.moraine.core.write.Draft;
import io.moraine.core.write.FileWorkers;
import io.moraine.core.write.Move;
import io.moraine.core.write.WriteContext;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.storage.TableFiles;
import io.moraine.versionstore.commit.Precondition;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.graph.History;
import io.moraine.versionstore.ref.Ref;
import java.time.Clock;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What merges, picks and restores share: planning on a draft, and landing a clean plan. */
public final class Workbench {
  private final History history;
  private final Fence fence;
  private final Sights sights;
  private final BranchGate gate;
  private final Committer committer;
  private final Auditor auditor;
  private final MetadataFiles files;
  private final TableFiles io;
  private final FileWorkers workers;
  private final Clock clock;

  /** One try at one commit. */
  record Attempt(Draft draft, MergePlan plan, Versions versions) {}

  public Workbench(
      History history,
      Revisions revisions,
      BranchGate gate,
      Committer committer,
      Auditor auditor,
      MetadataFiles files,
      TableFiles io,
      FileWorkers workers,
      Clock clock) {
    this.history = history;
    this.fence = revisions.fence();
    this.sights = revisions.sights();
    this.gate = gate;
    this.committer = committer;
    this.auditor = auditor;
    this.files = files;
    this.io = io;
    this.workers = workers;
    this.clock = clock;
  }

  /**
   * Plans a commit and lands it, unless it conflicts, fails a check or is a dry run.
   *
   * @param nameKeys the target's entries whose writers wait meanwhile, so that it is not starved
   * @param planner fills the plan, and says whether there is anything to commit
   */
  MergeOutcome run(
      WriteContext context,
      MergeOptions options,
      Sight source,
      Proposal proposal,
      Collection<Bytes> nameKeys,
      Predicate<Attempt> planner) {
    Function<Draft, MergeOutcome> attempt =
        draft -> attempt(draft, context, options, source, proposal, Auditor.Aim.PUBLISH, planner);
    if (options.dryRun()) {
      return committer.rehearse(context, Move.PUBLISH, attempt);
    }
    Committer.Landed<MergeOutcome> landed =
        committer.publish(context, auditor.withInputs(nameKeys, context.revision()), attempt);
    if (landed.result().status() == MergeOutcome.Status.CONFLICTED) {
      committer.activity().mergeConflicted();
    }
    return landed
        .commit()
        .map(commit -> landed.result().landed(commit.parents().get(0), commit.id()))
        .orElse(landed.result());
  }

  /** Plans and checks a commit, and stores it where no branch has it. */
  MergeOutcome preview(
      WriteContext context,
      MergeOptions options,
      Sight source,
      Proposal proposal,
      Predicate<Attempt> planner) {
    return committer.rehearse(
        context,
        Move.PUBLISH,
        draft -> attempt(draft, context, options, source, proposal, Auditor.Aim.PREVIEW, planner));
  }

  private MergeOutcome attempt(
      Draft draft,
      WriteContext context,
      MergeOptions options,
      Sight source,
      Proposal proposal,
      Auditor.Aim aim,
      Predicate<Attempt> planner) {
    fence.requireRetained(proposal.source());
    Ref branch = draft.branch();
    ExpectedCommit.check(branch.name().value(), branch.commit(), options.expectedTarget());
    if (options.expectedTarget() != null) {
      draft.require(new Precondition.HeadIs(branch.commit()));
    }
    // After a reset, what was found in the target's history need not be there any more.
    draft.require(new Precondition.LineageIs(branch.lineage()));
    Permit permit =
        permit(
            source,
            branch,
            proposal.kind(),
            aim == Auditor.Aim.PREVIEW || options.dryRun()
                ? Permit.Intent.LOOK
                : Permit.Intent.PUBLISH);
    Attempt current = begin(draft);
    boolean hasWork = ExpiredVersion.asFailedRead(() -> planner.test(current));
    checkNames(current);
    permit.check(current.plan());
    boolean isExamined =
        aim == Auditor.Aim.PREVIEW || !draft.clearance().protection().checks().isEmpty();
    MergeOutcome outcome =
        current
            .plan()
            .toOutcome(
                hasWork ? MergeOutcome.Status.MERGEABLE : MergeOutcome.Status.ALREADY_MERGED,
                proposal.source(),
                branch.commit(),
                permit.readable());
    if (outcome.status() != MergeOutcome.Status.MERGEABLE || (options.dryRun() && !isExamined)) {
      return outcome;
    }
    apply(current);
    if (proposal.kind() == Proposal.Kind.MERGE) {
      draft.addParent(proposal.source());
    }
    return isExamined ? outcome.judged(auditor.examine(draft, proposal, context, aim)) : outcome;
  }

  /** Denies what can be denied before there is a plan. */
  private Permit permit(Sight source, Ref branch, Proposal.Kind kind, Permit.Intent unlessOwn) {
    String target = branch.name().value();
    Permit.Intent intent = unlessOwn;
    if (!source.access().isAdministrator() && gate.isOwn(target, source.access())) {
      intent =
          kind == Proposal.Kind.MERGE
              ? Permit.Intent.UPDATE_OWN
              : unlessOwn == Permit.Intent.LOOK ? unlessOwn : Permit.Intent.EDIT_OWN;
    }
    if (intent == Permit.Intent.PUBLISH) {
      source.access().requireSome(Privilege.MERGE, target);
    }
    if (kind == Proposal.Kind.MERGE) {
      sights.requireNothingGained(source, target, branch.commit());
    }
    return new Permit(source, target, intent);
  }

  Attempt begin(Draft draft) {
    return new Attempt(
        draft,
        new MergePlan(history),
        new Versions(history, fence, files, io, draft, clock.millis()));
  }

  /** Runs tasks side by side. They must not read the draft, which is for one thread. */
  void runAll(List<Runnable> tasks) {
    workers.map(
        tasks,
        task -> {
          task.run();
          return task;
        });
  }

  void checkNames(Attempt attempt) {
    new NameChecks(attempt.draft(), attempt.plan()).run();
  }

  void apply(Attempt attempt) {
    List<MergeStep> steps = attempt.plan().steps();
    Iterator<Content> contents =
        workers.map(steps, step -> ExpiredVersion.asFailedRead(step.next().writer())).iterator();
    for (MergeStep step : steps) {
      attempt
          .draft()
          .record(
              step.ours(),
              new Entry(step.kind(), step.id(), step.name(), UUID.randomUUID(), contents.next()),
              step.provenance());
    }
  }

  /** A name stands for whatever holds it in any of the lakes: tables and views, or a namespace. */
  static Map<UUID, MergeSide> resolvedIds(MergeOptions options, Lake target, Lake... others) {
    Map<UUID, MergeSide> sides = new LinkedHashMap<>();
    options
        .resolutions()
        .forEach(
            (name, side) -> {
              for (Entry entry : holders(name, target, others)) {
                if (sides.computeIfAbsent(entry.id(), id -> side) != side) {
                  throw CatalogException.invalid(
                      "%s is named for both sides, once by another name".formatted(name));
                }
              }
            });
    return sides;
  }

  private static List<Entry> holders(Name name, Lake first, Lake... others) {
    return Stream.of(EntryKind.TABLE, EntryKind.NAMESPACE)
        .map(
            kind ->
                Stream.concat(Stream.of(first), Stream.of(others))
                    .flatMap(lake -> lake.occupant(kind, name).stream())
                    .toList())
        .filter(named -> !named.isEmpty())
        .findFirst()
        .orElseThrow(() -> first.notFound(name));
  }

  static List<Bytes> nameKeys(Lake target, Collection<UUID> ids) {
    return ids.stream().flatMap(id -> target.liveById(id).stream()).map(Entry::nameKey).toList();
  }
}
