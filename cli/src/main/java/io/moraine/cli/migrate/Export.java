package io.moraine.cli.migrate;

import static java.util.Objects.requireNonNull;

import io.moraine.cli.catalogs.Catalogs;
import io.moraine.cli.catalogs.OtherCatalog;
import io.moraine.cli.command.Failure;
import io.moraine.cli.iceberg.LakeCatalog;
import io.moraine.cli.output.Output;
import io.moraine.client.api.ApiError;
import io.moraine.client.api.Entry;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.Warehouse;
import io.moraine.format.transfer.Fingerprint;
import io.moraine.format.transfer.Relocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.BaseView;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/** Copies a revision's definitions into another catalog: first a plan, then the writes. */
final class Export {
  private final LakeCatalog lake;
  private final OtherCatalog other;
  private final @Nullable String location;
  private final Output output;
  private final List<Entry> missing = new ArrayList<>();

  /**
   * What becomes of a table or view.
   *
   * @param action {@code added}, {@code unchanged}, or {@code unsupported} for a view
   */
  record Outcome(String kind, String name, String action) {}

  Export(LakeCatalog lake, OtherCatalog other, @Nullable String location, Output output) {
    this.lake = lake;
    this.other = other;
    this.location = location;
    this.output = output;
  }

  /** Compares, and writes nothing. Namespaces must come before what is in them. */
  List<Outcome> plan(List<Entry> entries, Problems problems) {
    boolean hasViews =
        entries.stream().anyMatch(entry -> entry.kind().equals("view")) && there(other::hasViews);
    List<Outcome> outcomes = new ArrayList<>();
    for (Entry entry : entries) {
      output.progress("Comparing ", entry.name());
      if (entry.kind().equals("namespace")) {
        missing.add(entry);
      } else if (entry.kind().equals("view") && !hasViews) {
        outcomes.add(new Outcome(entry.kind(), entry.name(), "unsupported"));
      } else {
        compare(entry, problems)
            .ifPresent(action -> outcomes.add(new Outcome(entry.kind(), entry.name(), action)));
      }
    }
    return outcomes;
  }

  private Optional<String> compare(Entry entry, Problems problems) {
    TableIdentifier name = identifier(entry);
    Optional<String> existing =
        there(
            () ->
                other
                    .findTable(name)
                    .map(Fingerprint::of)
                    .or(() -> other.findView(name).map(Fingerprint::of)));
    if (existing.isEmpty()) {
      requireOutsideOwnFolders(entry);
      missing.add(entry);
      return Optional.of("added");
    }
    if (existing
        .get()
        .equals(
            entry.kind().equals("table")
                ? Fingerprint.of(table(entry))
                : Fingerprint.of(view(entry)))) {
      return Optional.of("unchanged");
    }
    problems.add(
        entry.kind(),
        entry.name(),
        ApiError.of(
            "NAME_TAKEN",
            "The other catalog has another version of it, or something else of that name",
            "To replace a table, drop it there without purging it."));
    return Optional.empty();
  }

  /** Garbage collection would take the other catalog's files for orphans. */
  private void requireOutsideOwnFolders(Entry entry) {
    if (Warehouse.looksOwned(folderOf(entry))) {
      throw Failure.usage(
          folderOf(entry) + " is inside a folder that Moraine cleans up",
          "Choose a folder outside it.");
    }
  }

  void run() {
    // Metadata is loaded again, as that of thousands of tables would not fit in memory.
    for (Entry entry : missing) {
      output.progress("Registering ", entry.name());
      switch (entry.kind()) {
        case "namespace" -> {
          Namespace name = Namespace.of(entry.path().toArray(String[]::new));
          Map<String, String> properties = lake.loadNamespaceMetadata(name);
          write(entry, () -> other.createNamespace(name, properties));
        }
        case "table" -> {
          TableMetadata table = Relocation.exported(table(entry), folderOf(entry));
          write(entry, () -> other.register(identifier(entry), table));
        }
        default -> {
          ViewMetadata view = view(entry);
          write(entry, () -> other.createView(identifier(entry), view, folderOf(entry)));
        }
      }
    }
  }

  private String folderOf(Entry entry) {
    return other
        .requiredFolder(identifier(entry))
        .orElseGet(
            () ->
                Locations.child(
                    requireNonNull(location),
                    entry.path().stream()
                            .map(part -> part.replaceAll("[^A-Za-z0-9_-]", "_"))
                            .collect(Collectors.joining("/"))
                        + "-"
                        + entry.id().replace("-", "")));
  }

  private <T> T there(Supplier<T> read) {
    return Catalogs.using(other.label(), read);
  }

  private void write(Entry entry, Runnable write) {
    try {
      write.run();
    } catch (RuntimeException e) {
      throw new Failure(
          "OTHER_CATALOG",
          "Cannot export the %s %s: %s".formatted(entry.kind(), entry.name(), Catalogs.reason(e)),
          "What came before it is exported. Run the command again to go on.");
    }
  }

  private TableMetadata table(Entry entry) {
    return ((HasTableOperations) lake.loadTable(identifier(entry))).operations().current();
  }

  private ViewMetadata view(Entry entry) {
    return ((BaseView) lake.loadView(identifier(entry))).operations().current();
  }

  private static TableIdentifier identifier(Entry entry) {
    return TableIdentifier.of(entry.path().toArray(String[]::new));
  }
}
