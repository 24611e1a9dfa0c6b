package io.moraine.cli.command;

import io.moraine.cli.output.Line;
import io.moraine.cli.output.Output;
import io.moraine.client.api.ApiError;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The reason why a command ends unsuccessfully, in the shape of the API's errors. */
public final class Failure extends RuntimeException {
  public static final String CHECKS_FAILED = "CHECKS_FAILED";

  private static final long serialVersionUID = 1;

  private final transient ApiError error;
  private final transient List<Line> details;

  public Failure(String code, String message, @Nullable String hint) {
    this(ApiError.of(code, message, hint));
  }

  public Failure(ApiError error) {
    this(error, List.of());
  }

  /** The details follow the message, and take the place of the hint in text. */
  public Failure(ApiError error, List<Line> details) {
    super(error.message());
    this.error = error;
    this.details = details;
  }

  /** The command line itself is wrong. */
  public static Failure usage(String message, String hint) {
    return new Failure("USAGE", message, hint);
  }

  /** Only sets the exit code: the command has printed its result, which tells the rest. */
  public static Failure shown(String code) {
    return new Failure(code, "", null);
  }

  public ApiError error() {
    return error;
  }

  public int exitCode() {
    return switch (error.code()) {
      case "USAGE" -> 2;
      case "MERGE_CONFLICT", "BRANCH_MOVED", "COMMIT_CONFLICT", "POLICY_CHANGED" -> 3;
      case CHECKS_FAILED -> 4;
      default -> 1;
    };
  }

  public void print(Output output) {
    if (error.message().isEmpty()) {
      return;
    }
    output.result(
        error,
        () -> {
          output.error(error.message());
          details.forEach(output::note);
          if (error.hint() != null && details.isEmpty()) {
            output.hint(error.hint());
          }
        });
  }
}
