package io.moraine.cli.ref;

import io.moraine.cli.command.DurationText;
import io.moraine.cli.output.Words;
import io.moraine.client.api.Expiry;
import io.moraine.client.api.Lifetime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say when a branch is to be deleted. */
final class LifetimeOptions {
  @Option(
      names = "--expires-in",
      paramLabel = "D",
      description = "Delete the branch after this time, such as 24h or 7d, merged or not.")
  @Nullable String in;

  @Option(
      names = "--expires-at",
      paramLabel = "TIME",
      description = "Delete it at this ISO 8601 time, which is UTC without an offset.")
  @Nullable String at;

  @Option(
      names = "--expires-when-idle",
      paramLabel = "D",
      description = "Delete it once it has not moved for this long.")
  @Nullable String whenIdle;

  Optional<Lifetime> lifetime() {
    DurationText.check("--expires-in", in);
    DurationText.check("--expires-when-idle", whenIdle);
    return in == null && at == null && whenIdle == null
        ? Optional.empty()
        : Optional.of(new Lifetime(at, in, whenIdle));
  }

  /** Such as "expires 2026-03-08T09:30:00Z (when idle for 7d, by the policy)". */
  static String describe(Expiry expiry) {
    List<String> causes = new ArrayList<>();
    if (expiry.whenIdle() != null) {
      causes.add(
          (expiry.at().equals(expiry.latest()) ? "or " : "")
              + "when idle for "
              + expiry.whenIdle());
    }
    if (expiry.latest() != null && !expiry.at().equals(expiry.latest())) {
      causes.add(Words.time(expiry.latest()) + " at the latest");
    }
    if (expiry.rule() != null) {
      causes.add("by the policy");
    }
    return "expires "
        + Words.time(expiry.at())
        + (causes.isEmpty() ? "" : " (" + String.join(", ", causes) + ")");
  }
}
