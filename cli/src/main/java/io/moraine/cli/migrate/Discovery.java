package io.moraine.cli.migrate;

import io.moraine.cli.catalogs.OtherCatalog;
import io.moraine.cli.command.Failure;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Words;
import io.moraine.client.api.ApiError;
import io.moraine.client.api.DottedName;
import io.moraine.client.api.ImportEntry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Collects what another catalog holds, under the names that it gets here. */
final class Discovery implements OtherCatalog.Visitor {
  private final CatalogImportOptions options;
  private final Selection selection;
  private final Problems problems;
  private final Output output;
  private final List<ImportEntry> entries = new ArrayList<>();
  private final List<List<String>> paths = new ArrayList<>();
  private final Set<String> relationNames = new HashSet<>();

  Discovery(CatalogImportOptions options, Selection selection, Problems problems, Output output) {
    this.options = options;
    this.selection = selection;
    this.problems = problems;
    this.output = output;
  }

  /** Namespaces, then tables, then views, each in the order of their names. */
  List<ImportEntry> of(OtherCatalog catalog) {
    catalog.walk(this);
    selection.requireAllAmong(paths, catalog.label());
    return entries.stream()
        .distinct()
        .sorted(Comparator.comparing(ImportEntry::kind).thenComparing(ImportEntry::name))
        .toList();
  }

  @Override
  public boolean wants(List<String> path) {
    return selection.includesOrIsAbove(path);
  }

  @Override
  public void namespace(List<String> path, Map<String, String> properties) {
    add(path, path, name -> ImportEntry.namespace(name, properties));
  }

  @Override
  public void table(List<String> path, String metadataLocation) {
    add(path, options.place(path), name -> ImportEntry.table(name, metadataLocation));
  }

  @Override
  public void view(List<String> path, String metadataLocation) {
    add(path, options.place(path), name -> ImportEntry.view(name, metadataLocation));
  }

  @Override
  public synchronized void unreadable(String kind, List<String> path, String reason) {
    paths.add(path);
    problems.add(kind, DottedName.join(path), ApiError.of("OTHER_CATALOG", reason, null));
  }

  private synchronized void add(
      List<String> path, List<String> here, Function<String, ImportEntry> named) {
    if (!selection.includes(path)) {
      return;
    }
    paths.add(path);
    ImportEntry entry = named.apply(DottedName.join(here));
    Optional<ApiError> problem = Problems.ofPath(here);
    if (problem.isPresent()) {
      problems.add(entry.kind(), entry.name(), problem.get());
    } else if (entry.metadataLocation() != null && !relationNames.add(entry.name())) {
      throw Failure.usage(
          "Two tables would be called " + entry.name(), "Choose another --default-namespace.");
    } else {
      entries.add(entry);
      output.progress("Found ", Words.count(relationNames.size(), "table"), ": ", entry.name());
    }
  }
}
