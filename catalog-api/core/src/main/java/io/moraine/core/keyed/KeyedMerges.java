package io.moraine.core.keyed;

import static java.util.Objects.requireNonNullElse;

import io.moraine.core.access.Scope;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.merge.MergeSide;
import io.moraine.core.merge.Merges;
import io.moraine.core.merge.Picks;
import io.moraine.core.revision.Revisions;
import io.moraine.core.revision.Sight;
import io.moraine.core.write.WriteContext;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.History;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Merges and transplants, as the catalog's own merges and picks. */
public final class KeyedMerges {
  private final History history;
  private final Revisions revisions;
  private final Merges merges;
  private final Picks picks;

  /** What is asked besides the commits. */
  public record Request(WriteContext context, Behaviors behaviors, boolean dryRun) {}

  public KeyedMerges(History history, Revisions revisions, Merges merges, Picks picks) {
    this.history = history;
    this.revisions = revisions;
    this.merges = merges;
    this.picks = picks;
  }

  public MergeOutcome merge(Request request, Place source) {
    MergeOptions byId =
        options(
            request,
            source,
            head -> history.commits().mergeBases(head, source.commit()).get(0).id());
    if (source.isHead()) {
      try {
        // By name, for the sake of the commit's message.
        return merges.merge(request.context(), named(byId, source));
      } catch (CatalogException e) {
        if (e.code() != ErrorCode.BRANCH_MOVED) {
          throw e;
        }
      }
    }
    return merges.merge(request.context(), byId);
  }

  public MergeOutcome transplant(Request request, List<Place> commits) {
    if (commits.size() > 1 && !request.behaviors().areNormal()) {
      throw CatalogException.invalid("FORCE and DROP are not supported with several commits")
          .withHint("Transplant them one by one.");
    }
    Place last = commits.get(commits.size() - 1);
    MergeOptions options =
        options(
            request,
            last,
            head -> last.sight().commit().parents().stream().findFirst().orElse(last.commit()));
    List<String> earlier =
        commits.subList(0, commits.size() - 1).stream()
            .map(place -> place.commit().toString())
            .toList();
    return earlier.isEmpty()
        ? picks.cherryPick(request.context(), options)
        : picks.cherryPickAll(request.context(), earlier, options);
  }

  /**
   * A resolution would also discard the target's changes to a key that the source has left alone.
   * So only the keys that the source changed get one, and the target must stay where it was when
   * they were found.
   */
  private MergeOptions options(Request request, Place source, UnaryOperator<Hash> baseFor) {
    Behaviors behaviors = request.behaviors();
    Map<Name, MergeSide> sides = new LinkedHashMap<>();
    String expectedTarget = null;
    if (!behaviors.areNormal()) {
      Sight target = revisions.sights().look(source.sight().access(), request.context().revision());
      expectedTarget = target.commit().id().toString();
      Lake base = revisions.lake(baseFor.apply(target.commit().id()));
      Lake theirs = source.sight().lake();
      for (KeyedReads.Change change :
          KeyedReads.changes(base, theirs, Scope.ALL, Bytes.EMPTY).toList()) {
        Behaviors.Behavior behavior = behaviors.of(change.key());
        if (behavior != Behaviors.Behavior.NORMAL) {
          requireReadable(change, source.sight(), target);
          if (change.to() != null
              || Place.holder(target.lake(), change.key(), Scope.ALL).isPresent()) {
            sides.put(
                change.key(),
                behavior == Behaviors.Behavior.FORCE ? MergeSide.THEIRS : MergeSide.OURS);
          }
        }
      }
    }
    return new MergeOptions(
        source.commit().toString(),
        request.dryRun(),
        null,
        expectedTarget,
        null,
        sides,
        List.of(),
        List.of());
  }

  /** The denial must not name what is hidden. */
  private static void requireReadable(KeyedReads.Change change, Sight source, Sight target) {
    Entry entry = requireNonNullElse(change.to(), change.from());
    for (Sight sight : List.of(source, target)) {
      if (!sight.scope().covers(entry)) {
        throw sight.denial(Name.TOP);
      }
    }
  }

  private static MergeOptions named(MergeOptions byId, Place source) {
    return new MergeOptions(
        source.revision(),
        byId.dryRun(),
        byId.source(),
        byId.expectedTarget(),
        null,
        byId.resolutions(),
        List.of(),
        List.of());
  }
}
