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
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Finds the old versions that a merge will open. Where a branch has changes to a table that the
 * default branch lacks, those are the versions that only one of the two has, however old. Two other
 * branches need no more, as what only one of them has is also missing from or only in the default
 * branch.
 */
final class Unmerged {
  private final History history;
  private final Revisions revisions;

  /**
   * What each entry's other versions are compared with: the first live one, by the order of the
   * lines.
   */
  private final Map<UUID, Entry> references = new HashMap<>();

  private final Set<UUID> compared = new HashSet<>();

  Unmerged(History history, Revisions revisions) {
    this.history = history;
    this.revisions = revisions;
  }

  /** The first line is the default branch. */
  void forEach(List<Roots.Line> lines, BiConsumer<Holder, Entry> keep) {
    Lake main = revisions.lake(lines.get(0).head());
    for (Roots.Line line : lines) {
      Lake head = revisions.lake(line.head());
      Lake absorbed = revisions.fence().isExpired(line.base()) ? main : revisions.lake(line.base());
      Holder holder = new Holder(line.name(), GcReport.Reason.UNMERGED);
      for (UUID id : absorbed.changedIds(head)) {
        head.liveById(id)
            .filter(entry -> entry.kind() != EntryKind.NAMESPACE && compared.add(entry.change()))
            .ifPresent(entry -> compare(entry, main, version -> keep.accept(holder, version)));
      }
    }
  }

  private void compare(Entry entry, Lake main, Consumer<Entry> keep) {
    Optional<Entry> published = main.liveById(entry.id());
    Entry reference =
        published.orElseGet(() -> references.computeIfAbsent(entry.id(), id -> entry));
    List<ChangeRecord> own = new ArrayList<>();
    List<ChangeRecord> others = new ArrayList<>();
    List<ChangeRecord> bases =
        history.changes().compare(entry.change(), reference.change(), own::add, others::add);
    if (published.isPresent()
        && own.stream().allMatch(record -> record.change().kind() == Change.Kind.MERGE)) {
      return;
    }
    Stream.concat(
            bases.stream(), Stream.concat(own.stream(), others.stream()).flatMap(this::withInputs))
        .map(record -> Entry.decode(record.change().value()))
        .forEach(keep);
  }

  /**
   * A change is known by the versions before and after it, and so is a compaction that it left out.
   */
  private Stream<ChangeRecord> withInputs(ChangeRecord record) {
    return Stream.concat(
            Stream.of(record),
            record.change().omitted().compactions().stream()
                .flatMap(id -> history.findChange(id).stream()))
        .flatMap(
            change ->
                Stream.concat(
                    Stream.of(change),
                    change.parents().stream().limit(1).map(history.changes()::get)));
  }
}
