package io.moraine.format.check;

import io.moraine.format.check.Version.Part;
import io.moraine.format.rows.DataException;
import io.moraine.format.text.Phrases;
import io.moraine.format.value.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/** Freshness by a column. A file's upper bound stands for a row only if the file has no deletes. */
record LatestValueCheck(Columns columns, Duration maxAge) implements Check {
  LatestValueCheck {
    Column column = columns.get(0);
    if (!Times.holdsDates(column.type())) {
      throw new DataException(
          "Freshness needs a date or a timestamp, and %s has the type %s"
              .formatted(column.name(), column.type()));
    }
  }

  /** A file, and a time that none of its values is after. */
  private record Bounded(Listed file, Instant upper) {}

  @Override
  public Finding run(Subject subject, Run run) {
    var rows = new Rows(run.open(subject.candidate().table()), columns);
    Instant now = run.meter().now();
    Predicate<Instant> isFresh = time -> Duration.between(time, now).compareTo(maxAge) <= 0;

    List<Bounded> files = new ArrayList<>();
    var proven = new Latest();
    for (Part part : rows.version().everything()) {
      rows.version().forEachFile(List.of(part), file -> survey(rows, file, proven, files));
      if (isFresh.test(proven.time)) {
        return fresh(proven.time, "from statistics");
      }
    }

    files.sort(Comparator.comparing(Bounded::upper).reversed());
    var latest = new Latest();
    for (Bounded next : files) {
      if (!next.upper.isAfter(latest.time) || isFresh.test(latest.time)) {
        break;
      }
      rows.read(next.file, (values, position) -> latest.offer(values[0], next.file, position));
    }
    String method = "read " + Phrases.count(rows.filesRead(), "file");
    if (latest.file == null) {
      return Finding.fail("The table has no value of %s (%s)".formatted(name(), method));
    } else if (isFresh.test(latest.time)) {
      return fresh(latest.time, method);
    }
    var offenders = new Offenders(rows);
    offenders.add(latest.file, latest.position);
    return offenders.finding(
        "The latest value of %s is %s, %s ago, but max-age is %s (%s)"
            .formatted(
                name(),
                latest.time,
                Wording.duration(Duration.between(latest.time, now)),
                Wording.duration(maxAge),
                method));
  }

  /** Keeps the file if it may have the latest value. */
  private static void survey(Rows rows, DataFile file, Latest proven, List<Bounded> files) {
    Statistics statistics = rows.statisticsOf(file).get(0);
    Statistics.Span span = statistics.span();
    Instant upper = span == null ? Instant.MAX : Scalars.instant(span.upper());
    if (!statistics.hasOnlyNulls() && upper.isAfter(proven.time)) {
      Listed listed = rows.list(file);
      files.add(new Bounded(listed, upper));
      if (span != null && listed.task().deletes().isEmpty()) {
        proven.time = upper;
      }
    }
  }

  private Finding fresh(Instant time, String method) {
    return Finding.pass("A row has %s in %s (%s)".formatted(time, name(), method));
  }

  private String name() {
    return columns.get(0).name();
  }

  private static final class Latest {
    private Instant time = Instant.MIN;
    private @Nullable Listed file;
    private long position;

    void offer(@Nullable Object value, Listed in, long at) {
      if (value != null && Scalars.instant(value).isAfter(time)) {
        time = Scalars.instant(value);
        file = in;
        position = at;
      }
    }
  }
}
