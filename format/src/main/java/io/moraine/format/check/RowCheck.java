package io.moraine.format.check;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;

/** Holds each row to a rule, reading only the doubtful files that statistics do not settle. */
record RowCheck(RowRule rule) implements Check {
  private record Unsettled(Listed file, OptionalLong offenders) {}

  @Override
  public Finding run(Subject subject, Run run) {
    Version version = run.open(subject.candidate().table());
    Subject.Tables passed = subject.passed();
    Changes changes = run.changes(passed == null ? null : passed.table(), version, rule.columns());
    var rows = new Rows(version, rule.columns());
    var files = new AtomicLong();
    List<Unsettled> unsettled = new ArrayList<>();
    version.forEachFile(
        changes.doubtful(),
        file -> {
          files.incrementAndGet();
          OptionalLong known = rule.offenders(rows.statisticsOf(file));
          if (known.isEmpty() || known.getAsLong() > 0) {
            unsettled.add(new Unsettled(rows.list(file), known));
          }
        });

    var offenders = new Offenders(rows);
    for (Unsettled next : unsettled) {
      if (next.offenders.isPresent()
          && next.file.task().deletes().isEmpty()
          && !offenders.wantsSamples()) {
        offenders.addUnseen(next.offenders.getAsLong());
      } else {
        rows.read(
            next.file,
            (values, position) -> {
              if (rule.isBrokenBy(values)) {
                offenders.add(next.file, position);
              }
            });
      }
    }
    return offenders.finding(rule.fault(), Wording.method(changes, files.get(), rows.filesRead()));
  }
}
