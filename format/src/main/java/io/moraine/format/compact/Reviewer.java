package io.moraine.format.compact;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MoraineDeleteIndex;
import org.apache.iceberg.TableMetadata;
import org.roaringbitmap.RoaringBitmap;

/**
 * Holds the groups against a state of the table. It compares live files and reads no history, so it
 * is right after a rollback, a merge or an expiry too. Each manifest is read once.
 */
final class Reviewer {
  private final Start start;
  private final Entries entries;
  private final List<Group> groups;
  private final Map<String, Listing> inputs = new HashMap<>();
  private boolean isFirst = true;

  /** The groups that the first review refused. With no new files, they would only remove rows. */
  private final Map<Group, String> neverWritten = new HashMap<>();

  private Map<Entries.Key, Sight> sights = new HashMap<>();

  /**
   * What may land.
   *
   * @param refused the other groups, each with the reason
   * @param dangling the numbers of the delete files that no data file needs afterwards
   * @param affected the manifests that list a file that goes
   */
  record Review(
      List<Group> accepted,
      Map<Group, String> refused,
      RoaringBitmap dangling,
      Set<Entries.Key> affected) {}

  /** What one manifest holds. Delete files go by their numbers at the start. */
  private static final class Sight {
    final List<Listing> inputs = new ArrayList<>();
    final RoaringBitmap neededByOthers = new RoaringBitmap();
    final RoaringBitmap knownDeletes = new RoaringBitmap();
    final List<DeleteFile> newDeletes = new ArrayList<>();
  }

  Reviewer(Start start, Entries entries, List<Group> groups) {
    this.start = start;
    this.entries = entries;
    this.groups = groups;
    groups.forEach(
        group -> group.inputs.forEach(file -> inputs.put(file.location(), Listing.of(file))));
  }

  Review review(TableMetadata table, List<ManifestFile> manifests, Runnable tick) {
    Map<Entries.Key, Sight> seen = new HashMap<>();
    Map<String, List<Listing>> live = new HashMap<>();
    Sight all = new Sight();
    for (ManifestFile manifest : manifests) {
      Sight sight = sights.get(Entries.Key.of(manifest));
      if (sight == null) {
        tick.run();
        sight = look(manifest, table);
      }
      seen.put(Entries.Key.of(manifest), sight);
      for (Listing input : sight.inputs) {
        live.computeIfAbsent(input.id().location(), path -> new ArrayList<>(1)).add(input);
      }
      all.neededByOthers.or(sight.neededByOthers);
      all.knownDeletes.or(sight.knownDeletes);
      all.newDeletes.addAll(sight.newDeletes);
    }
    sights = seen;

    DeleteFiles newDeletes = new DeleteFiles(table, start.io(), all.newDeletes);
    List<Group> accepted = new ArrayList<>();
    Map<Group, String> refused = new LinkedHashMap<>();
    RoaringBitmap dangling = RoaringBitmap.andNot(all.knownDeletes, all.neededByOthers);
    for (Group group : groups) {
      Optional<String> objection =
          Optional.ofNullable(neverWritten.get(group))
              .or(() -> objectionToFiles(group, live))
              .or(() -> objectionToDeletes(group, all.knownDeletes, newDeletes, table));
      if (objection.isEmpty()) {
        accepted.add(group);
      } else {
        refused.put(group, objection.get());
        dangling.andNot(group.deletes);
      }
    }
    if (isFirst) {
      neverWritten.putAll(refused);
      isFirst = false;
    }
    return new Review(accepted, refused, dangling, affected(accepted, dangling));
  }

  private Sight look(ManifestFile manifest, TableMetadata table) {
    Sight sight = new Sight();
    boolean isWritable = Start.isWritable(table.spec(manifest.partitionSpecId()));
    entries.forEach(
        manifest,
        table,
        entry -> {
          if (manifest.content() == ManifestContent.DATA) {
            lookAtData((DataFile) entry.file(), sight);
            return;
          }
          Integer number = start.deletes().numberOf(entry.file());
          if (number == null) {
            sight.newDeletes.add(MoraineDeleteIndex.slim((DeleteFile) entry.file()));
          } else {
            sight.knownDeletes.add(number.intValue());
            if (!isWritable) {
              sight.neededByOthers.add(number.intValue());
            }
          }
        });
    return sight;
  }

  private void lookAtData(DataFile file, Sight sight) {
    Listing planned = inputs.get(file.location());
    if (planned != null) {
      sight.inputs.add(Listing.of(file));
    }
    if (planned == null || !planned.equals(Listing.of(file))) {
      start.deletes().addNumbersReaching(file, sight.neededByOthers);
    }
  }

  private static Optional<String> objectionToFiles(Group group, Map<String, List<Listing>> live) {
    for (DataFile file : group.inputs) {
      List<Listing> found = live.getOrDefault(file.location(), List.of());
      if (found.size() > 1) {
        return Optional.of("the table lists %s twice".formatted(file.location()));
      } else if (found.isEmpty()) {
        return Optional.of("another commit removed or rewrote one of them");
      } else if (!found.get(0).equals(Listing.of(file))) {
        return Optional.of("another commit gave them other row ids or sequence numbers");
      }
    }
    return Optional.empty();
  }

  /**
   * A later equality delete reaches the new files as it does the old, if they share a partition.
   */
  private Optional<String> objectionToDeletes(
      Group group, RoaringBitmap known, DeleteFiles added, TableMetadata table) {
    Predicate<DeleteFile> isLaterEquality =
        file ->
            file.content() == FileContent.EQUALITY_DELETES
                && Listing.of(file).sequenceNumber() > start.sequenceNumber();
    if (!group.inputs.stream()
        .flatMap(file -> added.reaching(file).stream())
        .allMatch(isLaterEquality)) {
      return Optional.of("another commit deleted or updated rows in them");
    } else if (!known.contains(group.deletes)) {
      return Optional.of("another commit took back or rewrote deletes of their rows");
    } else if (!start.table().schema().idToName().keySet().containsAll(added.comparedColumns())) {
      return Optional.of("another commit deleted rows by a column that the new files lack");
    } else if (group.changesSpec()
        && added.all().stream()
            .anyMatch(
                file -> isLaterEquality.test(file) && table.spec(file.specId()).isPartitioned())) {
      return Optional.of("they move to another spec, and another commit deleted rows by partition");
    }
    return Optional.empty();
  }

  private Set<Entries.Key> affected(List<Group> accepted, RoaringBitmap dangling) {
    Set<String> leaving = new HashSet<>();
    accepted.forEach(group -> group.inputs.forEach(file -> leaving.add(file.location())));
    Set<Entries.Key> affected = new HashSet<>();
    sights.forEach(
        (key, sight) -> {
          if (RoaringBitmap.intersects(sight.knownDeletes, dangling)
              || sight.inputs.stream().anyMatch(input -> leaving.contains(input.id().location()))) {
            affected.add(key);
          }
        });
    return affected;
  }
}
