package io.moraine.core.merge;

import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Keys;
import io.moraine.core.entry.Name;
import io.moraine.core.write.Draft;
import io.moraine.format.merge.Rule;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Sees that after a merge each name has one holder, and each entry a namespace. */
final class NameChecks {
  private final Draft target;
  private final MergePlan plan;

  private final Map<Bytes, MergeStep> holders = new HashMap<>();

  NameChecks(Draft target, MergePlan plan) {
    this.target = target;
    this.plan = plan;
  }

  void run() {
    for (MergeStep step : plan.steps()) {
      if (step.isLive()) {
        checkName(step);
        checkNamespace(step);
      } else if (step.kind() == EntryKind.NAMESPACE && step.wasLive()) {
        checkEmptied(step);
      }
    }
  }

  private void checkName(MergeStep step) {
    MergeStep rival = holders.put(Keys.ofName(step.kind(), step.name()), step);
    Optional<Entry> staying =
        target
            .occupant(step.kind(), step.name())
            .filter(entry -> plan.stepOf(entry.id()).isEmpty());
    if (rival != null || staying.isPresent()) {
      Entry ours =
          rival == null
              ? staying.get()
              : rival.name().equals(nameOf(rival.ours())) ? rival.ours() : step.ours();
      Entry theirs =
          rival == null || step.name().equals(nameOf(step.theirs()))
              ? step.theirs()
              : rival.theirs();
      conflict(
          step.kind(),
          step.name(),
          Rule.NAME_TAKEN,
          "The name %s is held by one table or view on the target and by another on the source"
              .formatted(step.name()),
          ours,
          theirs,
          "Rename one of the two, or keep one with --ours or --theirs.");
    }
  }

  private static @Nullable Name nameOf(@Nullable Entry entry) {
    return entry != null && entry.isLive() ? entry.name() : null;
  }

  private void checkNamespace(MergeStep step) {
    Name parent = step.name().parent();
    if (parent.isTop()) {
      return;
    }
    UUID id = Entry.namespaceId(parent);
    Optional<MergeStep> parentStep = plan.stepOf(id);
    // A namespace that this merge drops is reported once, by checkEmptied, for what it held.
    boolean isReportedThere =
        parentStep.filter(MergeStep::wasLive).isPresent()
            && step.wasLive()
            && step.previousName().isEmpty();
    if (!parentStep.map(MergeStep::isLive).orElseGet(() -> target.liveById(id).isPresent())
        && !isReportedThere) {
      conflict(
          step.kind(),
          step.name(),
          Rule.NAMESPACE_DROPPED,
          "%s %s needs the namespace %s, which was dropped"
              .formatted(step.kind().title(), step.name(), parent),
          target.byId(id).orElse(null),
          step.theirs(),
          "Create the namespace again on the target, or leave the %s out with --ours."
              .formatted(step.kind()));
    }
  }

  private void checkEmptied(MergeStep namespace) {
    Set<Bytes> leaving = new HashSet<>();
    for (Iterator<Entry> inside =
            target.head().descendants(namespace.name(), Bytes.EMPTY).iterator();
        inside.hasNext(); ) {
      Entry entry = inside.next();
      if (plan.stepOf(entry.id())
          .filter(step -> !step.isLive() || step.previousName().isPresent())
          .isEmpty()) {
        conflict(
            EntryKind.NAMESPACE,
            namespace.name(),
            Rule.NAMESPACE_NOT_EMPTY,
            "Namespace %s was dropped on the source, but holds the %s %s on the target"
                .formatted(namespace.name(), entry.kind(), entry.name()),
            entry,
            namespace.theirs(),
            "Keep the namespace with --ours, or empty it on the target.");
        return;
      }
      leaving.add(entry.nameKey());
    }
    target.requireNothingInside(namespace.name(), leaving);
  }

  private void conflict(
      EntryKind kind,
      Name name,
      Rule rule,
      String message,
      @Nullable Entry ours,
      @Nullable Entry theirs,
      String hint) {
    plan.add(new MergeConflict(kind, name, rule, message, commitOf(ours), commitOf(theirs), hint));
  }

  private @Nullable Hash commitOf(@Nullable Entry entry) {
    return entry == null ? null : plan.commitOf(entry.change());
  }
}
