package io.moraine.core.merge;

import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.ref.ExpectedCommit;
import io.moraine.core.revision.Revisions;
import io.moraine.core.write.Committer;
import io.moraine.core.write.Draft;
import io.moraine.core.write.FileWorkers;
import io.moraine.core.write.WriteContext;
import io.moraine.format.merge.Arrival;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.versionstore.commit.Precondition;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.graph.Change;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.graph.History;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.RefMove;
import java.time.Clock;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Publishes all of a source's changes on a branch, as one commit with two parents, or none. */
public final class Merges {
  private final History history;
  private final Revisions revisions;
  private final Committer committer;
  private final MetadataFiles files;
  private final FileWorkers workers;
  private final Clock clock;

  public Merges(
      History history,
      Revisions revisions,
      Committer committer,
      MetadataFiles files,
      FileWorkers workers,
      Clock clock) {
    this.history = history;
    this.revisions = revisions;
    this.committer = committer;
    this.files = files;
    this.workers = workers;
    this.clock = clock;
  }

  public MergeOutcome merge(WriteContext context, MergeOptions options) {
    Incoming incoming = new Incoming(options, revisions.requireBranch(context.revision()));
    if (options.dryRun()) {
      return committer.rehearse(context, draft -> incoming.plan(draft, new MergePlan()));
    }
    Committer.Landed<MergeOutcome> landed =
        committer.land(
            context,
            RefMove.Operation.MERGE,
            incoming.nameKeys(),
            draft -> {
              MergePlan plan = new MergePlan();
              MergeOutcome outcome = incoming.plan(draft, plan);
              if (outcome.status() == MergeOutcome.Status.MERGEABLE) {
                apply(plan, draft, incoming);
              }
              return outcome;
            });
    MergeOutcome planned = landed.result();
    return landed
        .commit()
        .map(
            commit ->
                new MergeOutcome(
                    MergeOutcome.Status.MERGED,
                    planned.source(),
                    commit.parents().get(0),
                    commit.id(),
                    planned.steps(),
                    List.of()))
        .orElse(planned);
  }

  private void apply(MergePlan plan, Draft draft, Incoming incoming) {
    List<MergeStep> steps = plan.steps();
    long now = clock.millis();
    Iterator<Content> contents = workers.map(steps, step -> arrive(step, draft, now)).iterator();
    for (MergeStep step : steps) {
      Change.Kind kind =
          switch (step.action()) {
            case OURS -> Change.Kind.OURS;
            case THEIRS -> Change.Kind.THEIRS;
            default -> Change.Kind.MERGE;
          };
      List<UUID> predecessors =
          Stream.of(step.ours(), step.theirs())
              .filter(Objects::nonNull)
              .map(Entry::change)
              .toList();
      draft.record(
          step.ours(),
          new Entry(step.kind(), step.id(), step.name(), UUID.randomUUID(), contents.next()),
          kind,
          predecessors,
          null);
    }
    draft.addParent(incoming.source.commit().id());
    draft.describe("Merge %s into %s".formatted(incoming.options.source(), draft.branch().name()));
    draft.setProperty("merge-source", incoming.options.source());
  }

  private Content arrive(MergeStep step, Draft draft, long nowMillis) {
    Entry ours = step.ours();
    boolean isUnchanged =
        ours != null
            && ours.content().equals(step.content())
            && step.action() != MergeStep.Action.OURS;
    if (step.kind() != EntryKind.TABLE
        || isUnchanged
        || !(step.content() instanceof Content.Metadata arriving)) {
      return step.content();
    }
    TableMetadata arrived =
        Arrival.of(
            files.table(arriving.location()).metadata(),
            table(ours),
            table(step.theirs()),
            nowMillis);
    return Content.Metadata.ofTable(draft.wrote(files.write(arrived)));
  }

  private @Nullable TableMetadata table(@Nullable Entry entry) {
    return entry == null || !entry.isLive()
        ? null
        : files.table(entry.metadataLocation()).metadata();
  }

  /** The source of one merge, and the entries in which it may have something new. */
  private final class Incoming {
    private final MergeOptions options;
    private final Lake source;
    private Ref target;
    private Optional<Set<UUID>> candidates;

    Incoming(MergeOptions options, Ref target) {
      this.options = options;
      this.source = revisions.lake(options.source());
      ExpectedCommit.check(options.source(), source.commit().id(), options.expectedSource());
      this.target = target;
      this.candidates = findCandidates();
    }

    /**
     * Empty if the target has the source already. Any one merge base will do: the target has
     * absorbed all that is in it, and the change records decide about the rest.
     */
    private Optional<Set<UUID>> findCandidates() {
      Commit base = history.commits().mergeBases(target.commit(), source.commit().id()).get(0);
      return base.id().equals(source.commit().id())
          ? Optional.empty()
          : Optional.of(revisions.lake(base.id()).changedIds(source));
    }

    List<Bytes> nameKeys() {
      Lake head = revisions.lake(target.commit());
      return candidates.orElse(Set.of()).stream()
          .flatMap(id -> head.liveById(id).stream())
          .map(Entry::nameKey)
          .toList();
    }

    MergeOutcome plan(Draft draft, MergePlan plan) {
      Ref branch = draft.branch();
      ExpectedCommit.check(branch.name().value(), branch.commit(), options.expectedTarget());
      if (options.expectedTarget() != null) {
        draft.require(new Precondition.HeadIs(branch.commit()));
      }
      // After a reset the old merge base need not be in the target's history any more.
      draft.require(new Precondition.LineageIs(branch.lineage()));
      if (branch.lineage() != target.lineage()) {
        retarget(branch);
      }
      candidates.ifPresent(ids -> decide(ids, draft, plan));
      if (plan.steps().isEmpty() && !branch.equals(target)) {
        // The same merge may have landed while this one waited.
        retarget(branch);
      }
      MergeOutcome.Status status =
          candidates.isEmpty()
              ? MergeOutcome.Status.ALREADY_MERGED
              : plan.conflicts().isEmpty()
                  ? MergeOutcome.Status.MERGEABLE
                  : MergeOutcome.Status.CONFLICTED;
      return new MergeOutcome(
          status,
          source.commit().id(),
          branch.commit(),
          branch.commit(),
          plan.visibleSteps(),
          plan.conflicts());
    }

    private void retarget(Ref branch) {
      target = branch;
      candidates = findCandidates();
    }

    private void decide(Set<UUID> ids, Draft draft, MergePlan plan) {
      EntryMerger merger = new EntryMerger(history, plan);
      Map<UUID, MergeSide> resolved = resolvedIds(draft);
      resolved.forEach(
          (id, side) ->
              merger.resolve(draft.byId(id).orElse(null), source.byId(id).orElse(null), side));
      ids.stream()
          .filter(id -> !resolved.containsKey(id))
          .forEach(id -> merger.merge(draft.byId(id).orElse(null), source.byId(id).orElseThrow()));
      new NameChecks(draft, plan, history).run();
    }

    /**
     * A name stands for whatever holds it on either side: tables and views, or else a namespace.
     */
    private Map<UUID, MergeSide> resolvedIds(Draft draft) {
      Map<UUID, MergeSide> sides = new LinkedHashMap<>();
      options
          .resolutions()
          .forEach(
              (name, side) -> {
                List<Entry> named = holders(EntryKind.TABLE, name, draft);
                named = named.isEmpty() ? holders(EntryKind.NAMESPACE, name, draft) : named;
                if (named.isEmpty()) {
                  throw source.notFound(name);
                }
                for (Entry entry : named) {
                  if (sides.computeIfAbsent(entry.id(), id -> side) != side) {
                    throw CatalogException.invalid(
                        "%s is named for both sides, once by another name".formatted(name));
                  }
                }
              });
      return sides;
    }

    private List<Entry> holders(EntryKind kind, Name name, Draft draft) {
      return Stream.of(draft, source).flatMap(side -> side.occupant(kind, name).stream()).toList();
    }
  }
}
