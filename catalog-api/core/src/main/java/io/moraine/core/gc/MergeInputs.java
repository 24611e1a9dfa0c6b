package io.moraine.core.gc;

import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Lake;
import io.moraine.core.revision.Revisions;
import io.moraine.versionstore.graph.Change;
import io.moraine.versionstore.graph.ChangeRecord;
import io.moraine.versionstore.graph.History;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Finds the versions of expired commits that a merge or a revert will open, since it looks at each
 * change that the other side has not seen.
 */
final class MergeInputs {
  private final History history;
  private final Revisions revisions;
  private final CommitSurvey retained;

  /** For a table that the default branch lacks, the version with which its others are compared. */
  private final Map<UUID, Entry> references = new HashMap<>();

  private final Set<List<Object>> compared = new HashSet<>();

  MergeInputs(History history, Revisions revisions, CommitSurvey retained) {
    this.history = history;
    this.revisions = revisions;
    this.retained = retained;
  }

  /** The first line is the default branch. */
  void keep(List<Roots.Line> lines) {
    history
        .allChanges()
        .filter(change -> change.parents().size() == 2)
        .forEach(this::keepBroughtIn);
    Lake main = revisions.lake(lines.get(0).head());
    lines.forEach(line -> keepUnshared(line, main));
  }

  /** To work from a retained commit takes all changes since, whichever branch made them. */
  private void keepBroughtIn(ChangeRecord merge) {
    retained
        .holderOf(merge.commit())
        .filter(holder -> retained.has(history.commits().get(merge.commit()).parents().get(0)))
        .ifPresent(
            holder ->
                keepInputs(
                    history.changes().onlyRight(merge.parents().get(0), merge.parents().get(1)),
                    holder));
  }

  /**
   * Keeps what only the branch or only the default branch has, for each table that the branch has
   * yet to publish or is likely to write again. Two other branches need no more: whatever only one
   * of them has is missing from the default branch, or is there and missing from the other.
   */
  private void keepUnshared(Roots.Line line, Lake main) {
    Lake head = revisions.lake(line.head());
    Lake absorbed = revisions.fence().isExpired(line.base()) ? main : revisions.lake(line.base());
    Set<UUID> ids = absorbed.changedIds(head);
    if (head.commit().timeMillis() > line.activeSinceMillis()) {
      ids.addAll(main.changedIds(head));
    }
    for (UUID id : ids) {
      Entry entry = head.byId(id).orElseThrow();
      boolean isActive =
          history.changes().get(entry.change()).timeMillis() > line.activeSinceMillis();
      if (entry.kind() != EntryKind.NAMESPACE && compared.add(List.of(entry.change(), isActive))) {
        Optional<Entry> published = main.liveById(id);
        published
            .or(
                () ->
                    Optional.of(entry)
                        .filter(Entry::isLive)
                        .map(live -> references.computeIfAbsent(id, first -> live)))
            .filter(reference -> isActive || published.isEmpty() || hasNews(entry, reference))
            .ifPresent(
                reference ->
                    keepUnshared(
                        entry, reference, new Holder(line.name(), GcReport.Reason.UNMERGED)));
      }
    }
  }

  private boolean hasNews(Entry entry, Entry reference) {
    return history.changes().onlyRight(reference.change(), entry.change()).stream()
        .anyMatch(record -> record.change().kind() != Change.Kind.MERGE);
  }

  private void keepUnshared(Entry entry, Entry reference, Holder holder) {
    List<ChangeRecord> unshared = new ArrayList<>();
    // What came before a drop is of no use to a merge.
    Consumer<ChangeRecord> own = entry.isLive() ? unshared::add : dropped -> {};
    history
        .changes()
        .compare(entry.change(), reference.change(), own, unshared::add)
        .forEach(base -> retained.keepVersion(holder, base));
    keepInputs(unshared, holder);
  }

  /**
   * A change is known by the versions before and after it, and so is a compaction that it left out.
   */
  private void keepInputs(List<ChangeRecord> changes, Holder holder) {
    changes.stream()
        .flatMap(
            record ->
                Stream.concat(
                    Stream.of(record),
                    record.change().omitted().compactions().stream()
                        .flatMap(id -> history.findChange(id).stream())))
        .flatMap(
            record ->
                Stream.concat(
                    Stream.of(record),
                    record.parents().stream().limit(1).map(history.changes()::get)))
        .forEach(record -> retained.keepVersion(holder, record));
  }
}
