package io.moraine.core.merge;

import io.moraine.core.access.Access;
import io.moraine.core.access.Privilege;
import io.moraine.core.access.Scope;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.revision.Sight;
import io.moraine.core.revision.Sights;
import io.moraine.core.write.WriteContext;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Holds the plan of a merge, revert, pick, restore or rebase against its caller's grants.
 *
 * <p>Every entry that it changes needs the privilege on the target. But the creator of a branch may
 * bring all of another revision into it, as creating it there would have; what is hidden then
 * arrives unseen.
 */
record Permit(Sight source, String target, Intent intent) {
  /** What the plan is for. */
  enum Intent {
    /** A dry run or a preview. */
    LOOK,
    PUBLISH,
    /** A revert, pick or restore on the caller's own branch. */
    EDIT_OWN,
    /** A merge into the caller's own branch, or a rebase. */
    UPDATE_OWN
  }

  /** Denies the names that the request gives, before anything is looked up under them. */
  static Sight look(Sights sights, WriteContext context, MergeOptions options, List<Name> tables) {
    Access access = context.caller().access();
    access.requireSome(Privilege.READ, context.revision());
    Sight source = sights.look(access, options.source());
    Scope both = source.scope().and(access.scope(Privilege.READ, context.revision()));
    Stream.of(
            tables.stream(),
            options.requireUnchanged().stream(),
            options.replaces().stream().map(MergeOptions.Replaced::table),
            options.resolutions().keySet().stream().filter(name -> !both.covers(name)))
        .flatMap(Function.identity())
        .forEach(
            name -> {
              source.require(EntryKind.TABLE, name);
              access.require(Privilege.READ, context.revision(), name.parent());
            });
    return source;
  }

  void check(MergePlan plan) {
    if (source.access().isAdministrator()) {
      return;
    }
    // A step that changes nothing still marks the source's changes as merged, for good.
    plan.steps().forEach(this::check);
    for (MergeConflict conflict : plan.conflicts()) {
      requireReadable(conflict.kind().namespaceOf(conflict.name()));
    }
    // A conflict's message can give the name that the entry has on either side.
    plan.contested().forEach(entry -> requireReadable(namespaceOf(entry)));
  }

  private void check(MergeStep step) {
    Name arriving = step.kind().namespaceOf(step.name());
    List<Name> namespaces =
        Stream.concat(
                Stream.of(arriving),
                Stream.of(step.ours(), step.theirs())
                    .filter(Objects::nonNull)
                    .filter(Entry::isLive)
                    .map(Permit::namespaceOf))
            .distinct()
            .toList();
    boolean choosesSide =
        step.action() == MergeStep.Action.OURS || step.action() == MergeStep.Action.THEIRS;
    if (intent == Intent.UPDATE_OWN && !choosesSide) {
      // A version under a hidden name must not flow into one that can be read.
      if (step.isLive()
          && readable().covers(arriving)
          && step.action() != MergeStep.Action.TAKEN
          && step.action() != MergeStep.Action.UNCHANGED) {
        namespaces.forEach(this::requireReadable);
      }
    } else if (!isOnTheWay(step)) {
      namespaces.forEach(this::requireChangeable);
      namespaces.forEach(this::requireReadable);
    }
  }

  /** Creating a namespace creates those above it, also where the creator has no grant. */
  private boolean isOnTheWay(MergeStep step) {
    Entry theirs = step.theirs();
    return step.kind() == EntryKind.NAMESPACE
        && (!step.wasLive() || step.action() == MergeStep.Action.UNCHANGED)
        && theirs != null
        && theirs.isLive()
        && theirs.properties().isEmpty()
        && changeable().leadsThrough(step.name());
  }

  private void requireChangeable(Name namespace) {
    if (!changeable().covers(namespace)) {
      source
          .access()
          .require(intent == Intent.LOOK ? Privilege.READ : Privilege.MERGE, target, namespace);
    }
  }

  private void requireReadable(Name namespace) {
    source.access().require(Privilege.READ, target, namespace);
    source.require(namespace);
  }

  private Scope changeable() {
    Scope merging = source.access().scope(Privilege.MERGE, target);
    return switch (intent) {
      case LOOK -> readable();
      case PUBLISH -> merging;
      case EDIT_OWN, UPDATE_OWN -> merging.or(source.access().scope(Privilege.WRITE, target));
    };
  }

  /** What the caller may be told of. */
  Scope readable() {
    return source.scope().and(source.access().scope(Privilege.READ, target));
  }

  private static Name namespaceOf(Entry entry) {
    return entry.kind().namespaceOf(entry.name());
  }
}
