package io.moraine.cli.migrate;

import static java.util.Objects.requireNonNullElse;

import io.moraine.client.api.ApiError;
import io.moraine.client.api.DottedName;
import io.moraine.client.api.ImportCheck;
import io.moraine.client.api.ImportEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.IcebergView;
import org.projectnessie.model.Namespace;

/**
 * Works out and checks the entries that lead from a Nessie commit's imported parents to it. What
 * cannot be read at a commit is left out of it, rather than kept in an older version, and is tried
 * again in its children.
 */
final class NessieChanges {
  private static final long NO_SNAPSHOT = -1;

  private final NessieSource nessie;
  private final CatalogImportOptions options;
  private final FileChecks checks;
  private final Map<String, List<ContentKey>> leftOut = new HashMap<>();

  /** Something that a commit has, and its import lacks. */
  record Omission(String kind, ContentKey key, ApiError reason) {
    String name() {
      return DottedName.join(key.getElements());
    }
  }

  /** One commit to make. */
  record Step(
      ForkGraph.Node node,
      List<ImportEntry> entries,
      List<Omission> omissions,
      List<String> losses) {}

  NessieChanges(NessieSource nessie, CatalogImportOptions options, FileChecks checks) {
    this.nessie = nessie;
    this.options = options;
    this.checks = checks;
  }

  /** Notes what an earlier run's commit lacks. */
  void recall(String id, List<String> names) {
    leftOut.put(
        id,
        names.stream()
            .map(DottedName::split)
            .flatMap(Optional::stream)
            .map(ContentKey::of)
            .toList());
  }

  /** The node's parents must have had their turn. A parent may be the node itself, to try again. */
  Step stepTo(ForkGraph.Node node) {
    Map<ContentKey, Content> present = new TreeMap<>();
    // A table and a namespace of one name are one key in Nessie, and two entries here.
    Map<List<Object>, ImportEntry> entries = new LinkedHashMap<>();
    for (String parent : node.parents()) {
      for (NessieSource.Difference change : nessie.diff(parent, node.id())) {
        Optional.ofNullable(change.from())
            .flatMap(old -> entryOf(change.key(), old))
            .ifPresent(old -> put(entries, old.asDropped()));
        Optional.ofNullable(change.to()).ifPresent(content -> present.put(change.key(), content));
      }
      present.putAll(nessie.contents(node.id(), leftOut.getOrDefault(parent, List.of())));
    }
    checks.run(
        present.entrySet().stream()
            .flatMap(one -> entryOf(one.getKey(), one.getValue()).stream())
            .toList());
    var step = new Step(node, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    present.forEach(
        (key, content) -> take(key, content, step).ifPresent(entry -> put(entries, entry)));
    step.entries().addAll(entries.values());
    leftOut.put(node.id(), step.omissions().stream().map(Omission::key).toList());
    return step;
  }

  private static void put(Map<List<Object>, ImportEntry> entries, ImportEntry entry) {
    entries.put(List.of(entry.kind().equals("namespace"), entry.name()), entry);
  }

  private Optional<ImportEntry> take(ContentKey key, Content content, Step step) {
    ImportEntry entry = entryOf(key, content).orElse(null);
    if (entry == null) {
      ApiError reason =
          Problems.ofPath(key.getElements())
              .orElseGet(
                  () ->
                      ApiError.of(
                          "INVALID_REQUEST",
                          "Nessie's type %s has no counterpart in Iceberg"
                              .formatted(content.getType().name()),
                          null));
      step.omissions().add(new Omission("entry", key, reason));
      return Optional.empty();
    }
    Optional<ApiError> problem =
        checks.problemOf(entry).or(() -> disagreement(content, checks.of(entry)));
    if (problem.isPresent()) {
      step.omissions().add(new Omission(entry.kind(), key, problem.get()));
      return Optional.empty();
    }
    checks.lossOf(entry).ifPresent(step.losses()::add);
    return Optional.of(entry.withFindings(checks.of(entry)));
  }

  /** Early clients shared one metadata file among branches, and took the snapshot from Nessie. */
  private static Optional<ApiError> disagreement(Content content, ImportCheck check) {
    String inFile = requireNonNullElse(check.snapshotId(), String.valueOf(NO_SNAPSHOT));
    return content instanceof IcebergTable table
            && !inFile.equals(String.valueOf(table.getSnapshotId()))
        ? Optional.of(
            ApiError.of(
                "INVALID_METADATA",
                "Nessie has it at the snapshot %d, and its metadata file at %s"
                    .formatted(table.getSnapshotId(), inFile),
                "Commit any change to the table in Nessie, with a current client."))
        : Optional.empty();
  }

  private Optional<ImportEntry> entryOf(ContentKey key, Content content) {
    if (Problems.ofPath(key.getElements()).isPresent()) {
      return Optional.empty();
    }
    String name = DottedName.join(options.place(key.getElements()));
    if (content instanceof IcebergTable table) {
      return Optional.of(ImportEntry.table(name, table.getMetadataLocation()));
    } else if (content instanceof IcebergView view) {
      return Optional.of(ImportEntry.view(name, view.getMetadataLocation()));
    } else if (content instanceof Namespace namespace) {
      return Optional.of(
          ImportEntry.namespace(DottedName.join(key.getElements()), namespace.getProperties()));
    }
    return Optional.empty();
  }
}
