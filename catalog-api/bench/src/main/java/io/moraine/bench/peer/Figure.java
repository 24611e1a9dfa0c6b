package io.moraine.bench.peer;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One thing that is measured, and how much better than Nessie Moraine means to be at it. */
enum Figure {
  COMMIT("Commit, one writer, median", "ms", 1.3),
  COMMITS("Commits, 16 writers", "/s", 4),
  SLOW_COMMIT("Their 99th percentile", "ms", 8),
  FAILED("Of those, failed", "", Double.NaN),
  CPU("The catalog's own CPU time for each", "ms", Double.NaN),
  TRANSACTION("One commit of 10 tables", "ms", 2),
  LOADS("Table loads, 16 readers", "/s", 4),
  BRANCH("Create a branch", "ms", 2),
  DIFF("Diff, 10 tables changed on each side", "ms", 2),
  MERGE("Their merge", "ms", 1),
  START("Start to first answer", "s", 2),
  MEMORY("Resident memory after the run", "MiB", 4);

  private final String title;
  private final String unit;
  private final double target;

  Figure(String title, String unit, double target) {
    this.title = title;
    this.unit = unit;
    this.target = target;
  }

  /** A row of a Markdown table. */
  String row(double moraine, @Nullable Double nessie) {
    String row = "| " + title + " | " + text(moraine) + " |";
    if (nessie == null) {
      return row;
    }
    row += " " + text(nessie) + " |";
    if (this == FAILED) {
      return row + " | none" + (moraine == 0 ? "" : ", missed") + " |";
    }
    double ratio = unit.equals("/s") ? moraine / nessie : nessie / moraine;
    String goal = Double.isNaN(target) ? "" : target + (ratio >= target ? " " : ", missed ");
    return row + String.format(Locale.ROOT, " %.1f | %s|", ratio, goal);
  }

  private String text(double value) {
    String number =
        String.format(Locale.ROOT, value >= 100 || this == FAILED ? "%,.0f" : "%.1f", value);
    return unit.isEmpty() || unit.startsWith("/") ? number + unit : number + " " + unit;
  }
}
