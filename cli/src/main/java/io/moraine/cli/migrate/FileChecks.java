package io.moraine.cli.migrate;

import static java.util.Objects.requireNonNull;

import io.moraine.cli.command.Context;
import io.moraine.cli.output.Words;
import io.moraine.client.api.ApiError;
import io.moraine.client.api.ImportCheck;
import io.moraine.client.api.ImportEntry;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Has the server read the manifests of what is to be imported, each metadata file's once. */
final class FileChecks {
  /** Few enough for the progress line to move, and for a reply to come in time. */
  private static final int ENTRIES_AT_ONCE = 12;

  private final Context context;
  private final CatalogImportOptions options;
  private final Map<ImportEntry, ImportCheck> checks = new HashMap<>();

  FileChecks(Context context, CatalogImportOptions options) {
    this.context = context;
    this.options = options;
  }

  void run(Collection<ImportEntry> entries) {
    List<ImportEntry> waiting =
        entries.stream().distinct().filter(entry -> !checks.containsKey(entry)).toList();
    for (int from = 0; from < waiting.size(); from += ENTRIES_AT_ONCE) {
      List<ImportEntry> some =
          waiting.subList(from, Math.min(waiting.size(), from + ENTRIES_AT_ONCE));
      context
          .output()
          .progress(
              "Checking ",
              Words.number(from + 1),
              " of ",
              Words.number(waiting.size()),
              ": ",
              some.get(0).name());
      Iterator<ImportCheck> results = context.client().imports().check(some).iterator();
      some.forEach(entry -> checks.put(entry, results.next()));
    }
  }

  ImportCheck of(ImportEntry entry) {
    return requireNonNull(checks.get(entry));
  }

  /** Why an entry that was checked cannot be imported, if that is so. */
  Optional<ApiError> problemOf(ImportEntry entry) {
    ImportCheck check = of(entry);
    if (check.problem() != null || check.lostSnapshots().isEmpty() || options.dropsLostSnapshots) {
      return Optional.ofNullable(check.problem());
    }
    return Optional.of(
        ApiError.of(
            "STORAGE_FAILURE",
            "The files of %s are gone"
                .formatted(Words.count(check.lostSnapshots().size(), "earlier snapshot")),
            "Import such tables without those snapshots with --drop-lost-snapshots."));
  }

  /** A warning if the entry is imported without some of its snapshots. */
  Optional<String> lossOf(ImportEntry entry) {
    int lost = of(entry).lostSnapshots().size();
    return lost == 0
        ? Optional.empty()
        : Optional.of(
            "%s comes without %s whose files are gone"
                .formatted(entry.name(), Words.count(lost, "earlier snapshot")));
  }
}
