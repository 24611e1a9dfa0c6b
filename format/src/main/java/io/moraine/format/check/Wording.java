package io.moraine.format.check;

import static io.moraine.format.text.Phrases.count;
import static java.util.Objects.requireNonNull;

import io.moraine.format.rows.DataException;
import io.moraine.format.storage.WarehouseException;
import java.time.Duration;
import java.util.Locale;

/** The phrases that findings share. */
public final class Wording {
  private static final int MAX_CAUSES = 50;

  private Wording() {}

  static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  static String rowsHave(long rows) {
    return rows == 0 ? "No row has" : count(rows, "row") + (rows == 1 ? " has" : " have");
  }

  /** In the two largest units, such as 3d 4h. */
  public static String duration(Duration time) {
    long[] amounts = {
      time.toDays(), time.toHoursPart(), time.toMinutesPart(), time.toSecondsPart()
    };
    String units = "dhms";
    int at = 0;
    while (at < amounts.length - 1 && amounts[at] == 0) {
      at++;
    }
    String first = amounts[at] + units.substring(at, at + 1);
    return at + 1 < amounts.length && amounts[at + 1] != 0
        ? first + " " + amounts[at + 1] + units.charAt(at + 1)
        : first;
  }

  /** How a finding came about, where statistics settle the files that are not read. */
  static String method(Changes changes, long files, long read) {
    String noun = changes.isKnown() ? "changed file" : "file";
    if (files == 0) {
      return changes.isKnown() ? "no row is new since it last passed" : "the table has no files";
    }
    return read == 0
        ? "from the statistics of " + count(files, noun)
        : "read %s of %s".formatted(number(read), count(files, noun));
  }

  /** The innermost failure that was worded for people, as readers wrap those of their callers. */
  static String reasonOf(Throwable failure) {
    String reason = "The check could not read the table: " + failure;
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
      if (cause instanceof DataException data) {
        reason = data.getMessage() + (data.hint() == null ? "" : ". " + data.hint());
      } else if (cause instanceof WarehouseException || cause instanceof Meter.Spent) {
        reason = requireNonNull(cause.getMessage());
      }
    }
    return reason;
  }
}
