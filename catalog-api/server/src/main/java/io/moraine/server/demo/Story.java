package io.moraine.server.demo;

import static java.util.Objects.requireNonNull;

import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.CheckResult;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.RefType;
import io.moraine.client.api.ResetRequest;
import java.io.PrintStream;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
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
    prepareMain();
    LocalDate day = lastPublishedDay().plusDays(1);
    String branch = "demo/" + day;
    say("\nA shop's dashboards read three tables on main. The sales of %s have just come in.", day);
    say("A policy protects main: it takes only merges that pass its checks.");

    say("\n1. WRITE them on the branch %s, which copies no data.", branch);
    startBranch(branch);
    try (Sales sales = connect.apply(branch)) {
      Delivery.flawed(day).appendTo(sales);
      showRows(MAIN, branch);
      say("   Readers of main see none of it.");

      say("\n2. AUDIT: try to merge. The catalog checks what main would become.");
      showChecks(refusedMerge(branch));
      say("   The merge is refused, and main has not moved.");

      say("\n3. FIX it on the branch: drop the bad orders, and add up the revenue anew.");
      dropBadOrders(sales, day);
    }

    say("\n4. PUBLISH with the same merge.");
    MergeResult merge = moraine.merge(MergeRequest.of(branch, MAIN));
    showChecks(requireNonNull(merge.checks()));
    showRows(MAIN + "~1", MAIN);
    say(
        "   All %d tables changed in the one commit %s. No reader of main saw a bad row.",
        merge.entries().size(), shorten(merge.commit()));
  }

  private void prepareMain() {
    try (Sales main = connect.apply(MAIN)) {
      boolean hasTables = main.exist();
      SalesPolicy.apply(moraine);
      if (!hasTables) {
        publishFirstDay();
      }
    }
  }

  private LocalDate lastPublishedDay() {
    try (Sales main = connect.apply(MAIN)) {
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

  private List<CheckResult> refusedMerge(String branch) {
    try {
      moraine.merge(MergeRequest.of(branch, MAIN));
    } catch (MoraineException e) {
      if (e.checks().isEmpty()) {
        throw e;
      }
      return e.checks();
    }
    throw new IllegalStateException("the bad orders passed the checks");
  }

  private static void dropBadOrders(Sales sales, LocalDate day) {
    Set<Object> customers =
        sales.read(SalesTable.CUSTOMERS).stream()
            .map(customer -> customer.getField("customer_id"))
            .collect(Collectors.toSet());
    List<Record> kept =
        sales.read(SalesTable.ORDERS, day).stream()
            .filter(order -> Delivery.amountOf(order).signum() > 0)
            .filter(order -> customers.contains(order.getField("customer_id")))
            .toList();
    sales.overwrite(SalesTable.ORDERS, day, kept);
    sales.overwrite(SalesTable.DAILY_REVENUE, day, Delivery.revenue(day, kept));
  }

  private void showChecks(List<CheckResult> checks) {
    for (CheckResult check : checks) {
      // The remark in brackets, on how the check got its answer, would overflow the line.
      String finding = check.message().replaceFirst(" \\([^(]*\\)$", "");
      say("     %-4s  %-16s  %s", check.status().blocks() ? "FAIL" : "ok", check.name(), finding);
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
