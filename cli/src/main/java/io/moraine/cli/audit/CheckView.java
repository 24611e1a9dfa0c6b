package io.moraine.cli.audit;

import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.api.ApiJson;
import io.moraine.client.api.CheckResult;
import io.moraine.client.api.CheckStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Checks as text. */
public final class CheckView {
  private static final int MAX_CELL_CHARS = 40;
  private static final int MAX_COLUMNS = 10;

  private CheckView() {}

  public static void print(List<CheckResult> checks, Output output) {
    output.line("Checks: ", summary(checks));
    output.lines(lines(checks));
  }

  /** A line for each, and then the sample rows of those that failed. */
  public static List<Line> lines(List<CheckResult> checks) {
    Grid grid = new Grid().indented(2);
    for (CheckResult check : checks) {
      grid.row(
          status(check.status()),
          check.name(),
          requireNonNullElse(check.table(), ""),
          Words.subject(check.message()));
    }
    List<Line> lines = new ArrayList<>(grid.lines());
    for (CheckResult check : checks) {
      List<Line> details = check.status() == CheckStatus.FAILED ? details(check) : List.of();
      if (!details.isEmpty()) {
        lines.add(Line.EMPTY);
        lines.add(
            Line.of(
                "  ",
                Style.STRONG.of(check.name()),
                check.table() == null ? "" : " on " + check.table()));
        details.forEach(line -> lines.add(Line.of("    ", line)));
      }
    }
    return lines;
  }

  /** Such as "1 failed, 2 passed". */
  public static String summary(List<CheckResult> checks) {
    StringJoiner parts = new StringJoiner(", ");
    for (CheckStatus status :
        List.of(CheckStatus.FAILED, CheckStatus.PENDING, CheckStatus.PASSED, CheckStatus.SKIPPED)) {
      long count = checks.stream().filter(check -> check.status() == status).count();
      if (count > 0) {
        parts.add(count + " " + status(status));
      }
    }
    return parts.toString();
  }

  /** What does not fit on a check's one line. */
  static List<Line> details(CheckResult check) {
    List<Line> lines = new ArrayList<>(check.message().lines().skip(1).map(Line::of).toList());
    if (!check.rows().isEmpty()) {
      Grid rows =
          new Grid().header(check.columns().stream().limit(MAX_COLUMNS).toArray(String[]::new));
      check
          .rows()
          .forEach(row -> rows.row(row.stream().limit(MAX_COLUMNS).map(CheckView::cell).toArray()));
      lines.addAll(rows.lines());
      if (check.columns().size() > MAX_COLUMNS) {
        lines.add(Style.FAINT.of("--json shows the other columns"));
      }
    }
    if (check.link() != null) {
      lines.add(Line.of(check.link()));
    }
    return lines;
  }

  private static Line cell(@Nullable Object value) {
    if (value == null) {
      return Style.FAINT.of("NULL");
    }
    Object shown =
        value instanceof Map || value instanceof List
            ? ApiJson.newMapper().valueToTree(value)
            : value;
    return Line.of(Words.shortened(shown.toString(), MAX_CELL_CHARS));
  }

  private static Line status(CheckStatus status) {
    Style style =
        switch (status) {
          case PASSED -> Style.ADDED;
          case FAILED -> Style.ERROR;
          case PENDING -> Style.WARNING;
          case SKIPPED -> Style.FAINT;
        };
    return style.of(Words.constant(status));
  }
}
