package io.moraine.cli.merge;

import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.audit.CheckView;
import io.moraine.cli.audit.JunitOption;
import io.moraine.cli.audit.SqlChecks;
import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.iceberg.StorageOptions;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineException;
import io.moraine.client.api.ApiError;
import io.moraine.client.api.CheckResult;
import io.moraine.client.api.CheckStatus;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.MergedEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The CLI's part in a target's checks: it runs those that are SQL, and tells of all. */
record Checking(Context context, String branch, StorageOptions storage, JunitOption junit) {
  /** A round is lost only to a new commit on the source, or to a new policy. */
  private static final int MAX_ROUNDS = 3;

  /** Makes the request, and again after any SQL checks that it lacked have passed. */
  MergeResult publish(Supplier<MergeResult> request) {
    return reporting(() -> untilChecked(request));
  }

  /** If the server refuses before any check, as for a conflict, the JUnit file says that. */
  <T> T reporting(Supplier<T> work) {
    junit.prepare();
    try {
      return work.get();
    } catch (MoraineException e) {
      String message =
          Stream.concat(
                  Stream.of(e.error().message()),
                  e.conflicts().stream().map(one -> one.name() + ": " + one.message()))
              .collect(Collectors.joining("\n"));
      var failure =
          new CheckResult(
              e.code(),
              "moraine",
              CheckStatus.FAILED,
              null,
              null,
              message,
              List.of(),
              List.of(),
              null,
              null,
              null,
              0);
      junit.write(branch, List.of(failure), context.output());
      throw e;
    }
  }

  private MergeResult untilChecked(Supplier<MergeResult> request) {
    for (int round = 1; ; round++) {
      try {
        MergeResult result = request.get();
        junit.write(branch, requireNonNullElse(result.checks(), List.of()), context.output());
        return result;
      } catch (MoraineException e) {
        String preview = e.error().preview();
        if (preview == null) {
          throw e;
        }
        List<CheckResult> checks =
            round == MAX_ROUNDS
                ? e.checks()
                : runSql(preview, e.checks(), check -> check.status().blocks());
        if (checks.stream().anyMatch(check -> check.status().blocks())) {
          String attempt = e.error().message().replaceFirst("(?s)\\. Checks: .*", "");
          throw refusal(attempt, preview, checks, e.error().entries());
        }
      }
    }
  }

  List<CheckResult> runSql(
      String preview, List<CheckResult> checks, Predicate<CheckResult> chosen) {
    // Looked at first, since the classes that run SQL take long to load.
    return checks.stream().anyMatch(check -> check.sql() != null && chosen.test(check))
        ? SqlChecks.run(context, storage, preview, checks, chosen)
        : checks;
  }

  private Failure refusal(
      String attempt,
      String preview,
      List<CheckResult> checks,
      @Nullable List<MergedEntry> entries) {
    junit.write(branch, checks, context.output());
    List<Line> details = new ArrayList<>(CheckView.lines(checks));
    details.add(Line.EMPTY);
    details.add(Line.of("Nothing changed on ", branch, "."));
    nextSteps(preview, checks)
        .forEach(step -> details.add(Line.of(Style.HINT.of("hint:"), " ", step)));
    return new Failure(
        new ApiError(
            Failure.CHECKS_FAILED,
            attempt + ". Checks: " + CheckView.summary(checks),
            "Nothing was changed. The preview shows what would have been published.",
            null,
            entries,
            checks,
            preview),
        details);
  }

  List<String> nextSteps(String preview, List<CheckResult> checks) {
    String id = Words.shortId(preview);
    List<String> steps = new ArrayList<>();
    if (checks.stream().anyMatch(check -> check.status() == CheckStatus.FAILED)) {
      steps.add("To look at the result: " + context.suggest("sql", "QUERY", "--ref", id));
    }
    checks.stream()
        .filter(check -> check.status() == CheckStatus.PENDING && check.sql() == null)
        .forEach(
            check ->
                steps.add(
                    "Run %s on the revision %s. If it passes: %s"
                        .formatted(
                            check.name(),
                            id,
                            context.suggest(
                                "check", "report", check.name(), "--preview", id, "--passed"))));
    return steps;
  }
}
