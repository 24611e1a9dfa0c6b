package io.moraine.format.check;

import io.moraine.format.rows.DataException;
import io.moraine.format.text.Phrases;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;

/** Looks up the doubtful rows' keys in the files of the parent table that may have them. */
final class ReferencesCheck implements Check {
  private final Columns columns;
  private final List<String> parentNames;

  ReferencesCheck(Assertion.References references, Schema schema) {
    columns = Columns.comparable(schema, references.columns());
    parentNames = references.parentColumns();
    if (parentNames.size() != columns.size()) {
      throw new DataException(
          "%s cannot refer to %s"
              .formatted(
                  Phrases.count(columns.size(), "column"),
                  Phrases.count(parentNames.size(), "column")));
    }
  }

  @Override
  public Finding run(Subject subject, Run run) {
    TableMetadata parentTable = subject.candidate().parent();
    if (parentTable == null) {
      return Finding.cannotRun("The parent table does not exist");
    }
    Columns parentColumns = parentColumns(parentTable.schema());
    Version child = run.open(subject.candidate().table());
    Version parent = run.open(parentTable);
    Subject.Tables passed = subject.passed();
    Changes changes =
        passed == null || run.changes(passed.parent(), parent, parentColumns).mayHaveLostRows()
            ? Changes.unknown(child)
            : run.changes(passed.table(), child, columns);

    var rows = new Rows(child, columns);
    var offenders = new Offenders(rows);
    String method = findOrphans(rows, changes, parent, parentColumns, offenders);
    return offenders.finding(
        "a value of %s that the parent table lacks in %s"
            .formatted(columns.names(" and "), parentColumns.names(" and ")),
        method);
  }

  private static String findOrphans(
      Rows rows, Changes changes, Version parent, Columns parentColumns, Offenders offenders) {
    var parentRows = new Rows(parent, parentColumns);
    try (var matcher = new KeyMatcher(parentColumns, parent)) {
      matcher.addDoubtful(rows, changes.doubtful());
      matcher.addCompared(parentRows, parent.everything());
      var isOrphan = new AtomicBoolean();
      matcher.forEach(
          match -> {
            if (match.startsGroup()) {
              isOrphan.set(match.isDoubtful());
            }
            if (isOrphan.get()) {
              offenders.add(match.file(), match.position());
            }
          });
      String method = Wording.method(changes, matcher.doubtfulFiles(), rows.filesRead());
      return rows.filesRead() == 0
          ? method
          : "%s and %s of the parent"
              .formatted(method, Phrases.count(parentRows.filesRead(), "file"));
    }
  }

  private Columns parentColumns(Schema schema) {
    Columns found;
    try {
      found = Columns.comparable(schema, parentNames);
    } catch (DataException e) {
      throw new DataException(e.getMessage() + " in the parent table", e.hint());
    }
    for (int at = 0; at < found.size(); at++) {
      Column own = columns.get(at);
      Column other = found.get(at);
      if (Family.of(own.type()) != Family.of(other.type())) {
        throw new DataException(
            "The %s column %s cannot be compared with the parent table's %s column %s"
                .formatted(own.type(), own.name(), other.type(), other.name()),
            "Use an sql check with a cast.");
      }
    }
    return found;
  }
}
