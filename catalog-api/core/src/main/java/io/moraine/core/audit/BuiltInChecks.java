package io.moraine.core.audit;

import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.policy.Check;
import io.moraine.core.revision.Glob;
import io.moraine.core.write.Draft;
import io.moraine.format.check.Assertion;
import io.moraine.format.check.Budget;
import io.moraine.format.check.Finding;
import io.moraine.format.check.Subject;
import io.moraine.format.check.TableChecks;
import io.moraine.format.metadata.DamagedFileException;
import io.moraine.format.storage.TableFiles;
import io.moraine.format.storage.WarehouseException;
import io.moraine.versionstore.encoding.Hash;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;

/** Runs the built-in checks of one draft, each on the tables that it concerns. */
final class BuiltInChecks {
  private final Draft draft;
  private final Candidate candidate;
  private final Hash source;
  private final Passes passes;
  private final TableFiles io;
  private final Map<Passes.Topic, List<String>> passed = new HashMap<>();

  BuiltInChecks(Draft draft, Candidate candidate, Hash source, Passes passes, TableFiles io) {
    this.draft = draft;
    this.candidate = candidate;
    this.source = source;
    this.passes = passes;
    this.io = io;
  }

  /** Its results on these tables, which {@link #tablesOf} gave. */
  List<Result> run(Check.BuiltIn check, List<Name> tables, Budget budget) {
    return tables.isEmpty()
        ? List.of(skip(check))
        : tables.stream()
            .sorted(Comparator.comparing(Name::toString))
            .map(table -> run(check, table, budget))
            .toList();
  }

  /** Keeps the passes of a draft that became a preview. Another draft's files may not last. */
  void rememberPreviewed() {
    passed.forEach((topic, locations) -> passes.notePreviewed(topic, locations, draft.fence()));
  }

  /** The tables that a check has to look at. */
  List<Name> tablesOf(Check.BuiltIn check) {
    Glob pattern = check.table();
    Name parent = check.parent();
    List<Name> tables;
    if (pattern.isLiteral()) {
      Name name = Name.parse(pattern.text());
      tables =
          candidate.changes(name) || (parent != null && candidate.changes(parent))
              ? List.of(name)
              : List.of();
    } else if (parent != null && candidate.changes(parent)) {
      // A table that joins the pattern meanwhile was checked against the old parent.
      candidate.forbidNewTables(pattern);
      tables = candidate.allTables(pattern).toList();
    } else {
      // To most checks a table that leaves a pattern is just one fewer to look at.
      tables =
          candidate
              .changedTables(pattern)
              .filter(
                  name ->
                      check.assertion() instanceof Assertion.NoBreakingChange
                          || candidate
                              .pin(name)
                              .filter(entry -> entry.kind() == EntryKind.TABLE)
                              .isPresent())
              .toList();
    }
    return tables;
  }

  /** A check that could never run fails at once, rather than pass unnoticed for want of a table. */
  private Result skip(Check.BuiltIn check) {
    Glob pattern = check.table();
    Optional<String> problem;
    if (pattern.isLiteral()) {
      Name name = Name.parse(pattern.text());
      problem =
          absence(name, candidate.before(name))
              .or(() -> mismatch(check, candidate.before(name).orElseThrow()));
    } else {
      problem =
          candidate.allTables(pattern).findAny().isPresent()
              ? Optional.empty()
              : Optional.of("No table matches " + pattern);
    }
    Name parent = check.parent();
    if (parent != null && !candidate.changes(parent)) {
      problem = problem.or(() -> absence(parent, candidate.before(parent)));
    }
    return Result.notRun(
        check,
        problem.isPresent() ? Result.Status.FAILED : Result.Status.SKIPPED,
        pattern.text(),
        problem.orElse("None of its tables changed"));
  }

  private Optional<String> mismatch(Check.BuiltIn check, Entry table) {
    try {
      return TableChecks.problemWith(check.assertion(), metadataOf(table).schema());
    } catch (WarehouseException | DamagedFileException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private Result run(Check.BuiltIn check, Name table, Budget budget) {
    long start = budget.clock().millis();
    List<Entry> inputs = new ArrayList<>();
    for (Name name : Stream.of(table, check.parent()).filter(Objects::nonNull).toList()) {
      Optional<Entry> entry = candidate.pin(name);
      Optional<String> absence = absence(name, entry);
      if (absence.isPresent()) {
        return Result.notRun(check, Result.Status.FAILED, table.toString(), absence.get());
      }
      inputs.add(entry.orElseThrow());
    }
    var topic = new Passes.Topic(check, draft.branch().name(), inputs.get(0).id(), source);
    List<String> locations = inputs.stream().map(Entry::metadataLocation).toList();
    Finding finding;
    try {
      TableMetadata before =
          candidate
              .before(table)
              .filter(entry -> entry.kind() == EntryKind.TABLE)
              .map(this::metadataOf)
              .orElse(null);
      Subject.Tables tables = passes.open(locations);
      finding =
          new TableChecks(io.of(tables.table(), tables.parent(), before))
              .run(
                  check.assertion(),
                  new Subject(tables, before, passes.last(topic, draft.fence()).orElse(null)),
                  budget);
    } catch (WarehouseException | DamagedFileException e) {
      finding = Finding.cannotRun(String.valueOf(e.getMessage()));
    }
    if (finding.passed()) {
      passes.note(topic, locations, draft);
      passed.put(topic, locations);
    }
    return Result.of(check, table.toString(), finding, budget.clock().millis() - start);
  }

  private TableMetadata metadataOf(Entry table) {
    return passes.open(List.of(table.metadataLocation())).table();
  }

  private Optional<String> absence(Name name, Optional<Entry> entry) {
    if (entry.isPresent()) {
      return entry
          .filter(found -> found.kind() != EntryKind.TABLE)
          .map(view -> name + " is a view, not a table");
    }
    return Optional.of(
        candidate.before(name).isPresent()
            ? "The table %s would be dropped or renamed".formatted(name)
            : "The table %s does not exist. %s"
                .formatted(name, candidate.head().notFound(name).hint()));
  }
}
