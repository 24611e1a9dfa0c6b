package io.moraine.format.check;

import io.moraine.format.text.Phrases;
import java.util.ArrayDeque;
import java.util.Deque;

/** Compares the doubtful rows' keys with each other, and with the files that may have them too. */
record UniqueCheck(Columns columns) implements Check {
  @Override
  public Finding run(Subject subject, Run run) {
    Version version = run.open(subject.candidate().table());
    Subject.Tables passed = subject.passed();
    Changes changes = run.changes(passed == null ? null : passed.table(), version, columns);
    var rows = new Rows(version, columns);
    var offenders = new Offenders(rows);
    String method = findDuplicates(rows, changes, offenders);
    return offenders.finding(
        "the same %s as another row".formatted(columns.names(" and ")), method);
  }

  private String findDuplicates(Rows rows, Changes changes, Offenders offenders) {
    try (var matcher = new KeyMatcher(columns, rows.version())) {
      matcher.addDoubtful(rows, changes.doubtful());
      int read = rows.filesRead();
      matcher.addCompared(rows, changes.vouched());
      // The first row of a group offends only once a second has come.
      Deque<KeyMatcher.Match> uncounted = new ArrayDeque<>();
      matcher.forEach(
          match -> {
            if (match.startsGroup()) {
              uncounted.clear();
              uncounted.add(match);
            } else {
              uncounted.add(match);
              uncounted.forEach(row -> offenders.add(row.file(), row.position()));
              uncounted.clear();
            }
          });
      String method = Wording.method(changes, matcher.doubtfulFiles(), read);
      return changes.isKnown() && read > 0
          ? method + " and " + Phrases.count(rows.filesRead() - read, "older file")
          : method;
    }
  }
}
