package io.moraine.core.table;

import static java.util.Objects.requireNonNull;

import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Keys;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.revision.Origins;
import io.moraine.core.table.ImportSource.Reading;
import io.moraine.core.write.Committer;
import io.moraine.core.write.Draft;
import io.moraine.core.write.FileWorkers;
import io.moraine.core.write.Move;
import io.moraine.core.write.WriteContext;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.metadata.Totals;
import io.moraine.format.text.Phrases;
import io.moraine.versionstore.encoding.Bytes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes in another catalog's namespaces, tables and views as one commit. Each gets new metadata in
 * the warehouse; the source's files are only read.
 */
public final class Imports {
  private final ImportSource source;
  private final Committer committer;
  private final Namespaces namespaces;
  private final ImportedMetadata metadata;
  private final MetadataFiles files;
  private final FileWorkers workers;
  private final Limits limits;

  public Imports(
      ImportSource source,
      Committer committer,
      Namespaces namespaces,
      Tables tables,
      MetadataFiles files,
      FileWorkers workers,
      FieldIds fieldIds,
      LateFiles lateFiles,
      Limits limits) {
    this.source = source;
    this.committer = committer;
    this.namespaces = namespaces;
    this.metadata = new ImportedMetadata(source, tables, files, workers, fieldIds, lateFiles);
    this.files = files;
    this.workers = workers;
    this.limits = limits;
  }

  public ImportSource source() {
    return source;
  }

  /** What would become of each item, in their order. Nothing is written. */
  public List<ImportOutcome> rehearse(
      WriteContext context, List<ImportItem> items, ImportOptions options) {
    List<Reading<ImportProbe>> probes = probe(context, items);
    return committer.rehearse(
        context,
        Move.WRITE,
        draft -> {
          ImportPlan plan = plan(draft, items, probes, options);
          // The namespaces' fate depends on the tables' names alone, so no metadata is needed.
          record(draft, plan, step -> new Content.Metadata("", null, Totals.UNKNOWN));
          return finish(draft, plan, items, probes, options);
        });
  }

  /** Imports all items, or fails because one is refused. */
  public Committer.Landed<List<ImportOutcome>> run(
      WriteContext context, List<ImportItem> items, ImportOptions options) {
    List<Reading<ImportProbe>> probes = probe(context, items);
    for (int i = 0; i < items.size(); i++) {
      requireNoProblem(items.get(i).name(), probes.get(i).problem());
    }
    return committer.write(
        context,
        Relations.locksOf(items.stream().map(ImportItem::name).toList()),
        draft -> {
          ImportPlan plan = plan(draft, items, probes, options);
          plan.steps()
              .forEach(step -> requireNoProblem(step.item().name(), step.outcome().problem()));
          Map<UUID, Content> contents = metadata.write(draft, plan, options);
          record(draft, plan, step -> requireNonNull(contents.get(step.id())));
          List<ImportOutcome> outcomes = finish(draft, plan, items, probes, options);
          describe(draft, options);
          return outcomes;
        });
  }

  private List<Reading<ImportProbe>> probe(WriteContext context, List<ImportItem> items) {
    FolderChoices.requireFreeChoice(context.caller().access());
    Set<Bytes> names = new HashSet<>();
    for (ImportItem item : items) {
      if (!names.add(Keys.ofName(item.kind(), item.name()))) {
        throw CatalogException.invalid("The import names %s twice".formatted(item.name()));
      }
    }
    return source.probe(items);
  }

  private ImportPlan plan(
      Draft draft,
      List<ImportItem> items,
      List<Reading<ImportProbe>> probes,
      ImportOptions options) {
    List<ImportPlan.Incoming> readable = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      ImportProbe probe = probes.get(i).value();
      if (probe != null) {
        readable.add(new ImportPlan.Incoming(items.get(i), probe));
      }
    }
    var plan =
        new ImportPlan(
            draft, options, items, readable, entries -> workers.map(entries, this::probeOf));
    limits.check(
        Limit.TRANSACTION_TABLES,
        plan.steps().stream().filter(step -> step.outcome().changesAnything()).count(),
        "The number of tables to import");
    return plan;
  }

  private ImportProbe probeOf(Entry entry) {
    return entry.kind() == EntryKind.TABLE
        ? ImportProbe.of(files.table(entry.metadataLocation()).metadata())
        : ImportProbe.of(files.view(entry.metadataLocation()).metadata());
  }

  private static void requireNoProblem(Name name, @Nullable CatalogException problem) {
    if (problem != null) {
      throw new CatalogException(
              problem.code(), "Cannot import %s. %s".formatted(name, problem.getMessage()))
          .withHint(problem.hint());
    }
  }

  private static void record(
      Draft draft, ImportPlan plan, Function<ImportPlan.Step, Content> stored) {
    plan.drops().forEach(draft::drop);
    for (ImportPlan.Step step : plan.steps()) {
      Entry before = step.outcome().before();
      Name name = step.outcome().name();
      if (step.outcome().changesAnything() && before == null) {
        draft.create(step.item().kind(), step.id(), name, stored.apply(step));
      } else if (step.outcome().changesAnything() && before != null) {
        draft.update(before, name, step.takesMetadata() ? stored.apply(step) : before.content());
      }
    }
  }

  /** Adds the namespaces to the draft, and returns every item's outcome. */
  private List<ImportOutcome> finish(
      Draft draft,
      ImportPlan plan,
      List<ImportItem> items,
      List<Reading<ImportProbe>> probes,
      ImportOptions options) {
    var imported = new ImportedNamespaces(draft, options, namespaces);
    Map<Integer, ImportOutcome> outcomes = new TreeMap<>();
    List<Integer> dropped = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      ImportItem item = items.get(i);
      CatalogException problem = probes.get(i).problem();
      if (problem != null) {
        outcomes.put(i, ImportOutcome.refused(item.name(), problem));
      } else if (item.kind() != EntryKind.NAMESPACE) {
        outcomes.put(i, plan.outcomeOf(item));
      } else if (item.isDropped()) {
        dropped.add(i);
      } else {
        outcomes.put(i, imported.put(item));
      }
    }
    List.copyOf(draft.steps()).stream()
        .map(Draft.Step::after)
        .filter(Entry::isLive)
        .forEach(entry -> Namespaces.createAbove(entry.name(), draft));
    dropped.sort(Comparator.comparing(i -> -items.get(i).name().parts().size()));
    dropped.forEach(i -> outcomes.put(i, imported.dropIfEmpty(items.get(i).name())));
    return List.copyOf(outcomes.values());
  }

  private static void describe(Draft draft, ImportOptions options) {
    List<String> counts = new ArrayList<>();
    for (EntryKind kind : List.of(EntryKind.TABLE, EntryKind.VIEW, EntryKind.NAMESPACE)) {
      long count = draft.steps().stream().filter(step -> step.after().kind() == kind).count();
      if (count > 0) {
        counts.add(Phrases.count(count, kind.toString()));
      }
    }
    draft.describe(
        "Import %s from %s"
            .formatted(counts.isEmpty() ? "nothing" : Phrases.list(counts), options.source()));
    draft.setProperty(Origins.IMPORTED_FROM, options.source());
    if (options.sourceCommit() != null) {
      draft.setProperty(Origins.IMPORTED_COMMIT, options.sourceCommit());
      if (!options.leftOut().isEmpty()) {
        // No name holds a line break.
        draft.setProperty(Origins.IMPORT_LEFT_OUT, String.join("\n", options.leftOut()));
      }
      draft.landEvenIfEmpty();
    }
  }
}
