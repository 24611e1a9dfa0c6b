package io.moraine.core.table;

import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.table.ImportOutcome.Action;
import io.moraine.core.write.Draft;
import io.moraine.versionstore.encoding.Bytes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Puts an import's namespaces into a draft that has its tables and views already. */
final class ImportedNamespaces {
  /** It would lead engines back to the source's folders. */
  private static final String LOCATION = "location";

  private final Draft draft;
  private final ImportOptions options;
  private final Namespaces namespaces;

  ImportedNamespaces(Draft draft, ImportOptions options, Namespaces namespaces) {
    this.draft = draft;
    this.options = options;
    this.namespaces = namespaces;
  }

  /** Adds a namespace, or the properties that it lacks. No property is ever removed. */
  ImportOutcome put(ImportItem item) {
    Name name = item.name();
    Map<String, String> properties = new HashMap<>(item.properties());
    properties.remove(LOCATION);
    Entry before = draft.find(EntryKind.NAMESPACE, name).orElse(null);
    if (before == null) {
      draft.create(
          EntryKind.NAMESPACE, Entry.namespaceId(name), name, namespaces.checked(properties));
      return new ImportOutcome(Action.ADDED, name, null, null);
    }
    before.properties().forEach(options.overwrites() ? properties::putIfAbsent : properties::put);
    if (properties.equals(before.properties())) {
      return new ImportOutcome(Action.UNCHANGED, name, before, null);
    }
    draft.update(before, name, namespaces.checked(properties));
    return new ImportOutcome(Action.UPDATED, name, before, null);
  }

  /** Drops a namespace unless something stays in it. Those inside it must have had their turn. */
  ImportOutcome dropIfEmpty(Name name) {
    Entry before = draft.find(EntryKind.NAMESPACE, name).orElse(null);
    Set<Bytes> leaving = new HashSet<>();
    boolean getsEntries = false;
    for (Draft.Step step : draft.steps()) {
      if (step.before() != null) {
        leaving.add(step.before().nameKey());
      }
      getsEntries |= step.after().isLive() && step.after().name().parent().isWithin(name);
    }
    if (before == null
        || getsEntries
        || !draft
            .head()
            .descendants(name, Bytes.EMPTY)
            .map(Entry::nameKey)
            .allMatch(leaving::contains)) {
      return new ImportOutcome(Action.UNCHANGED, name, before, null);
    }
    draft.requireNothingInside(name, leaving);
    draft.drop(before);
    return new ImportOutcome(Action.DROPPED, name, before, null);
  }
}
