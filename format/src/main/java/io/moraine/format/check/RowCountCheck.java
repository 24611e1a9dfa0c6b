package io.moraine.format.check;

import io.moraine.format.text.Phrases;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Bounds the number of live rows, and its change. */
record RowCountCheck(Assertion.RowCount bounds) implements Check {
  @Override
  public Finding run(Subject subject, Run run) {
    var count = new LiveCount(run.open(subject.candidate().table()));
    long rows = count.total();
    var message = new StringBuilder("The table has " + Phrases.count(rows, "row"));
    List<String> faults = new ArrayList<>();
    if (bounds.min() != null && rows < bounds.min()) {
      faults.add("min is " + Wording.number(bounds.min()));
    }
    if (bounds.max() != null && rows > bounds.max()) {
      faults.add("max is " + Wording.number(bounds.max()));
    }
    if (bounds.minChange() != null || bounds.maxChange() != null) {
      long before =
          subject.before() == null ? 0 : new LiveCount(run.open(subject.before())).total();
      message.append(" and had ").append(Wording.number(before));
      if (bounds.minChange() != null && compare(rows, before, bounds.minChange()) < 0) {
        faults.add("min-change is " + text(bounds.minChange()));
      }
      if (bounds.maxChange() != null && compare(rows, before, bounds.maxChange()) > 0) {
        faults.add("max-change is " + text(bounds.maxChange()));
      }
    }
    if (!faults.isEmpty()) {
      message.append(", but ").append(String.join(" and ", faults));
    }
    message.append(
        count.filesWithDeletes() == 0
            ? " (from statistics)"
            : " (applied the deletes of %s)"
                .formatted(Phrases.count(count.filesWithDeletes(), "file")));
    return new Finding(faults.isEmpty(), rows, message.toString(), List.of(), List.of());
  }

  /** A percentage of no rows bounds nothing, or an empty table could never be filled. */
  private static int compare(long rows, long before, Assertion.Change bound) {
    BigDecimal change = BigDecimal.valueOf(rows - before);
    if (!bound.isPercentage()) {
      return change.compareTo(bound.amount());
    }
    return before == 0
        ? 0
        : change.movePointRight(2).compareTo(bound.amount().multiply(BigDecimal.valueOf(before)));
  }

  private static String text(Assertion.Change change) {
    return change.amount().toPlainString() + (change.isPercentage() ? "%" : "");
  }
}
