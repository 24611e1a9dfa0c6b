package io.moraine.core.audit;

import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Keys;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.revision.Glob;
import io.moraine.core.write.Draft;
import io.moraine.versionstore.commit.Precondition;
import io.moraine.versionstore.encoding.Bytes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tables as a draft would leave them. */
final class Candidate {
  private final Draft draft;
  private final Map<Name, Entry> arrived = new LinkedHashMap<>();
  private final Map<Name, Entry> left = new LinkedHashMap<>();

  Candidate(Draft draft) {
    this.draft = draft;
    for (Draft.Step step : draft.steps()) {
      Entry before = step.before();
      Entry after = step.after();
      if (after.kind() != EntryKind.NAMESPACE && (before == null || !before.isSameStateAs(after))) {
        if (before != null && before.isLive()) {
          left.put(before.name(), before);
        }
        if (after.isLive()) {
          arrived.put(after.name(), after);
        }
      }
    }
  }

  Lake head() {
    return draft.head();
  }

  boolean changesNothing() {
    return arrived.isEmpty() && left.isEmpty();
  }

  boolean changes(Name name) {
    return arrived.containsKey(name) || left.containsKey(name);
  }

  /** The new versions of the tables and views that change. */
  Stream<Entry> arrivals() {
    return arrived.values().stream();
  }

  /** The matching names that hold, or held, a table that changes. */
  Stream<Name> changedTables(Glob pattern) {
    return tables(Stream.concat(arrived.values().stream(), left.values().stream()), pattern);
  }

  /** The matching names that will hold a table. */
  Stream<Name> allTables(Glob pattern) {
    return tables(
        Stream.concat(
            arrived.values().stream(),
            near(head(), pattern).filter(entry -> !changes(entry.name()))),
        pattern);
  }

  /** The draft lands only if no other table has come to match, under a new name or a view's. */
  void forbidNewTables(Glob pattern) {
    List<Entry> known = near(head(), pattern).toList();
    draft.require(
        new Precondition.NothingUnder(
            Keys.descendantsOf(EntryKind.TABLE, namespaceOf(pattern)),
            known.stream().map(Entry::nameKey).collect(Collectors.toSet())));
    known.stream()
        .filter(entry -> entry.kind() == EntryKind.VIEW && pattern.matches(entry.name().toString()))
        .forEach(view -> draft.require(new Precondition.KeyIs(view.nameKey(), view.encode())));
  }

  /** What will hold a name. The draft lands only if that still is so. */
  Optional<Entry> pin(Name name) {
    return changes(name)
        ? Optional.ofNullable(arrived.get(name))
        : draft.occupant(EntryKind.TABLE, name);
  }

  /** What holds a name on the target now. */
  Optional<Entry> before(Name name) {
    return head().occupant(EntryKind.TABLE, name);
  }

  static Stream<Name> tables(Stream<Entry> entries, Glob pattern) {
    return entries
        .filter(
            entry -> entry.kind() == EntryKind.TABLE && pattern.matches(entry.name().toString()))
        .map(Entry::name)
        .distinct();
  }

  /** The entries of the namespace that a pattern starts with. */
  static Stream<Entry> near(Lake lake, Glob pattern) {
    if (pattern.isLiteral()) {
      return lake.occupant(EntryKind.TABLE, Name.parse(pattern.text())).stream();
    }
    return lake.descendants(namespaceOf(pattern), Bytes.EMPTY);
  }

  private static Name namespaceOf(Glob pattern) {
    Matcher levels = Pattern.compile("\\G([^.`\\p{Cc}]+)\\.").matcher(pattern.literalStart());
    return new Name(levels.results().map(level -> level.group(1)).toList());
  }
}
