package io.moraine.core.history;

import io.moraine.core.entry.Entry;
import io.moraine.versionstore.graph.Change;
import io.moraine.versionstore.graph.ChangeRecord;
import io.moraine.versionstore.graph.History;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * What two versions of one entry do not have in common. Records of merges are left out, as they
 * hold no change of their own.
 *
 * @param onlyOurs the newest first
 */
public record Divergence(List<ChangeRecord> onlyOurs, List<ChangeRecord> onlyTheirs) {

  public static Divergence between(UUID ours, UUID theirs, History history) {
    List<ChangeRecord> onlyOurs = new ArrayList<>();
    List<ChangeRecord> onlyTheirs = new ArrayList<>();
    history.changes().compare(ours, theirs, onlyOurs::add, onlyTheirs::add);
    return new Divergence(withoutMerges(onlyOurs), withoutMerges(onlyTheirs));
  }

  /** All changes that led to a version, the newest first. */
  public static List<ChangeRecord> wholeHistory(Entry entry, History history) {
    return withoutMerges(history.changes().log(List.of(entry.change()), Integer.MAX_VALUE).items());
  }

  /** Whether two versions have absorbed the same changes, whatever their metadata files. */
  public static boolean isNone(Entry one, Entry other, History history) {
    ChangeRecord newer =
        Stream.of(one, other)
            .map(entry -> history.changes().get(entry.change()))
            .max(Comparator.comparingLong(ChangeRecord::generation))
            .orElseThrow();
    if (newer.change().kind() != Change.Kind.MERGE) {
      return one.change().equals(other.change());
    }
    Divergence divergence = between(one.change(), other.change(), history);
    return divergence.onlyOurs.isEmpty() && divergence.onlyTheirs.isEmpty();
  }

  private static List<ChangeRecord> withoutMerges(List<ChangeRecord> records) {
    return records.stream().filter(record -> record.change().kind() != Change.Kind.MERGE).toList();
  }
}
