package io.moraine.format.merge;

import io.moraine.format.metadata.ImportMark;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.view.ImmutableViewVersion;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewVersion;

/** The three-way merge of a view: its current definition as a whole, and its properties by key. */
public final class ViewMerge {
  private ViewMerge() {}

  /** The merged view, which has no changes if it is the target's; empty on a conflict. */
  public static Optional<ViewMetadata> merge(
      List<ViewMetadata> bases, ViewMetadata ours, ViewMetadata theirs, long nowMillis) {
    Optional<List<?>> definition =
        ThreeWay.value(
            bases.stream().<List<?>>map(ViewMerge::definitionOf).toList(),
            definitionOf(ours),
            definitionOf(theirs));
    Optional<String> location =
        ThreeWay.value(
            bases.stream().map(ViewMetadata::location).toList(),
            ours.location(),
            theirs.location());
    ThreeWay.MergedMap<String, String> properties =
        ThreeWay.maps(
            bases.stream().map(ViewMetadata::properties).toList(),
            ours.properties(),
            theirs.properties());
    properties.settle(ImportMark.PROPERTY, ours.properties());
    if (definition.isEmpty() || location.isEmpty() || !properties.clashes().isEmpty()) {
      return Optional.empty();
    }
    ViewMetadata.Builder merged = ViewMetadata.buildFrom(ours).setLocation(location.get());
    if (!properties.values().equals(ours.properties())) {
      merged.removeProperties(ours.properties().keySet()).setProperties(properties.values());
    }
    if (!definition.get().equals(definitionOf(ours))) {
      merged.setCurrentVersion(
          ImmutableViewVersion.builder()
              .from(theirs.currentVersion())
              .timestampMillis(nowMillis)
              .build(),
          theirs.schema());
    }
    try {
      return Optional.of(merged.build());
    } catch (IllegalStateException e) {
      // Iceberg refuses a version that would lose one of the view's SQL dialects.
      return Optional.empty();
    }
  }

  private static List<?> definitionOf(ViewMetadata view) {
    ViewVersion version = view.currentVersion();
    return Arrays.asList(
        version.representations(),
        version.defaultCatalog(),
        version.defaultNamespace(),
        view.schema().asStruct());
  }
}
