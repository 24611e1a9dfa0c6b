package io.moraine.format.compact;

import io.moraine.format.diff.Manifests;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.TableMetadata;

/**
 * Which manifests a new snapshot writes again: those that lose a file, and the small ones.
 *
 * @param bundles what goes into new manifests
 */
record ManifestPlan(List<Bundle> bundles, long targetBytes) {

  /** One manifest lists files of one spec, and either data or deletes. */
  record Kind(int specId, ManifestContent content) {}

  /** The manifests and the new files of one kind. */
  record Bundle(Kind kind, List<ManifestFile> sources, List<DataFile> added) {}

  static ManifestPlan of(
      TableMetadata table, List<ManifestFile> manifests, Reviewer.Review review, long targetBytes) {
    Map<Kind, Bundle> bundles = new LinkedHashMap<>();
    Function<Kind, Bundle> bundleOf =
        kind ->
            bundles.computeIfAbsent(
                kind, first -> new Bundle(kind, new ArrayList<>(), new ArrayList<>()));
    Set<Kind> changing = new HashSet<>();
    for (Group group : review.accepted()) {
      Kind kind = new Kind(group.outputSpec.specId(), ManifestContent.DATA);
      bundleOf.apply(kind).added().addAll(group.outputs);
      changing.add(kind);
    }
    for (ManifestFile manifest : manifests) {
      Kind kind = new Kind(manifest.partitionSpecId(), manifest.content());
      if (review.affected().contains(Entries.Key.of(manifest))) {
        bundleOf.apply(kind).sources().add(manifest);
        changing.add(kind);
      } else if (Manifests.hasLiveFiles(manifest)
          && manifest.length() < targetBytes / 2
          && Start.isWritable(table.spec(kind.specId()))) {
        bundleOf.apply(kind).sources().add(manifest);
      }
    }
    return new ManifestPlan(
        bundles.values().stream()
            .filter(bundle -> changing.contains(bundle.kind()) || bundle.sources().size() > 1)
            .toList(),
        targetBytes);
  }

  boolean isEmpty() {
    return bundles.isEmpty();
  }

  /** Whether a snapshot has all that this plan reads. */
  boolean fits(List<ManifestFile> manifests) {
    return manifests.stream().map(Entries.Key::of).collect(Collectors.toSet()).containsAll(keys());
  }

  /** The manifests that the new snapshot takes over as they are. */
  List<ManifestFile> keptOf(List<ManifestFile> manifests) {
    Set<Entries.Key> rewritten = keys();
    return manifests.stream()
        .filter(
            manifest ->
                Manifests.hasLiveFiles(manifest) && !rewritten.contains(Entries.Key.of(manifest)))
        .toList();
  }

  long estimateWritten() {
    return bundles.stream()
        .mapToLong(bundle -> bundle.sources().stream().mapToLong(ManifestFile::length).sum())
        .map(bytes -> Planner.partsOf(bytes, targetBytes))
        .sum();
  }

  private Set<Entries.Key> keys() {
    return bundles.stream()
        .flatMap(bundle -> bundle.sources().stream())
        .map(Entries.Key::of)
        .collect(Collectors.toSet());
  }
}
