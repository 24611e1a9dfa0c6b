package io.moraine.cli.migrate;

import io.moraine.cli.command.Failure;
import io.moraine.cli.output.Output;
import io.moraine.client.api.ApiError;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What cannot be moved, and why. Several threads may add to it. */
final class Problems {
  private final Set<Problem> all =
      new TreeSet<>(Comparator.comparing(Problem::name).thenComparing(Problem::toString));

  /** One namespace, table, view or ref, with the fields of the API's errors. */
  record Problem(String kind, String name, String code, String message, @Nullable String hint) {}

  /** The error with {@code --json}. */
  private record Refusal(String code, String message, String hint, List<Problem> problems) {}

  synchronized void add(String kind, String name, ApiError error) {
    all.add(new Problem(kind, name, error.code(), error.message(), error.hint()));
  }

  synchronized List<Problem> list() {
    return List.copyOf(all);
  }

  /** Why no name could be made of a path, if that is so. The server judges all other names. */
  static Optional<ApiError> ofPath(List<String> path) {
    return path.stream()
            .anyMatch(part -> part.isEmpty() || part.codePoints().anyMatch(Character::isISOControl))
        ? Optional.of(
            ApiError.of(
                "INVALID_REQUEST",
                "Its name is empty or holds a control character",
                "Rename it in the source."))
        : Optional.empty();
  }

  /** Names every problem and ends the command, if there is one. */
  void requireNone(Output output, String headline, String hint) {
    List<Problem> problems = list();
    if (problems.isEmpty()) {
      return;
    }
    String code =
        problems.stream().allMatch(problem -> problem.code().equals("COMMIT_CONFLICT"))
            ? "COMMIT_CONFLICT"
            : "NOT_TRANSFERABLE";
    output.result(
        new Refusal(code, headline, hint, problems),
        () -> {
          output.error(headline);
          problems.forEach(problem -> output.note("  ", describe(problem)));
          problems.stream()
              .map(Problem::hint)
              .filter(Objects::nonNull)
              .distinct()
              .forEach(output::hint);
          output.hint(hint);
        });
    throw Failure.shown(code);
  }

  void warnSkipped(Output output) {
    list().forEach(problem -> output.warning("Skipped ", describe(problem)));
  }

  private static String describe(Problem problem) {
    return problem.kind() + " " + problem.name() + ": " + problem.message();
  }
}
