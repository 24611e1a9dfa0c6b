package io.moraine.server.demo;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.RefType;
import io.moraine.client.api.ResetRequest;
import java.io.PrintStream;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.iceberg.data.Record;

/**
 * Publishes the next day's sales. It changes main by merges alone, so wherever it is cut short, the
 * next run finds whole days there and goes on from the last.
 */
final class Story {
  private static final String MAIN = "main";
  private static final LocalDate FIRST_DAY = LocalDate.of(2026, 3, 1);
  private static final int SHORT_ID_CHARS = 12;

  private final MoraineClient moraine;
  private final Function<String, Sales> connect;
  private final PrintStream out;

  /** {@code connect} opens an Iceberg catalog on a revision. */
  Story(MoraineClient moraine, Function<String, Sales> connect, PrintStream out) {
    this.moraine = moraine;
    this.connect = connect;
    this.out = out;
  }

  void play() {
    LocalDate day = lastPublishedDay().plusDays(1);
    String branch = "demo/" + day;
    say("\nA shop's dashboards read three tables on main. The sales of %s have just come in.", day);

    say("\n1. WRITE them on the branch %s, which copies no data.", branch);
    startBranch(branch);
    try (Sales sales = connect.apply(branch)) {
      Delivery.flawed(day).appendTo(sales);
      showRows(MAIN, branch);
      say("   Readers of main see none of it.");

      say("\n2. AUDIT the branch, by reading its Parquet files.");
      Audit audit = audit(moraine.ref(branch).commit(), day);

      say("\n3. FIX it there: drop the bad orders, add up the revenue anew, and audit again.");
      List<Record> kept = audit.goodOrders();
      sales.overwrite(SalesTable.ORDERS, day, kept);
      sales.overwrite(SalesTable.DAILY_REVENUE, day, Delivery.revenue(day, kept));
    }
    String audited = moraine.ref(branch).commit();
    if (!audit(audited, day).passed()) {
      throw new IllegalStateException("the audit still fails, so nothing was published");
    }

    say("\n4. PUBLISH just what was audited, commit %s, with one merge.", shorten(audited));
    MergeResult merge = moraine.merge(MergeRequest.of(branch, MAIN).withExpectedSource(audited));
    showRows(MAIN + "~1", MAIN);
    say(
        "   All %d tables changed in the one commit %s. No reader of main saw a bad row.",
        merge.entries().size(), shorten(merge.commit()));
  }

  private LocalDate lastPublishedDay() {
    try (Sales main = connect.apply(MAIN)) {
      if (!main.exist()) {
        publishFirstDay();
      }
      return main.read(SalesTable.DAILY_REVENUE).stream()
          .map(row -> (LocalDate) row.getField(SalesTable.DAY))
          .max(Comparator.naturalOrder())
          .orElse(FIRST_DAY);
    }
  }

  private void publishFirstDay() {
    String branch = "demo/" + FIRST_DAY;
    startBranch(branch);
    try (Sales sales = connect.apply(branch)) {
      sales.create();
      Delivery.clean(FIRST_DAY).appendTo(sales);
    }
    moraine.merge(MergeRequest.of(branch, MAIN));
    moraine.deleteRef(RefType.BRANCH, branch);
  }

  /** A run that was cut short may have left the branch behind, half written. */
  private void startBranch(String name) {
    if (MoraineClient.all(moraine::refs).anyMatch(ref -> ref.name().equals(name))) {
      moraine.reset(ResetRequest.of(name, MAIN));
    } else {
      moraine.createBranch(name, MAIN);
    }
  }

  /** Reads at a commit, not at the branch, so that all tables come from one state. */
  private Audit audit(String commit, LocalDate day) {
    try (Sales sales = connect.apply(commit)) {
      Audit audit = Audit.of(sales, day);
      for (Audit.Check check : audit.checks()) {
        say("     %-4s  %-27s %s", check.passed() ? "ok" : "FAIL", check.rule(), check.finding());
      }
      return audit;
    }
  }

  private void showRows(String left, String right) {
    try (Sales before = connect.apply(left);
        Sales after = connect.apply(right)) {
      say("     %-20s %8s %17s", "rows in", left, right);
      for (SalesTable table : SalesTable.values()) {
        say(
            "     %-20s %,8d %,17d",
            table.identifier(), before.read(table).size(), after.read(table).size());
      }
    }
  }

  private static String shorten(String commit) {
    return commit.substring(0, SHORT_ID_CHARS);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void say(String format, Object... values) {
    out.println(String.format(Locale.ROOT, format, values));
  }
}
