package io.moraine.cli.merge;

import io.moraine.cli.command.OverrideOption;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that decide whether the target branch moves. */
final class TargetOptions {
  @Option(names = "--dry-run", description = "Say what would happen, and change nothing.")
  boolean dryRun;

  @Option(
      names = "--expected-target",
      paramLabel = "COMMIT",
      description = "Refuse, with exit code 3, unless the target branch is at this commit.")
  @Nullable String expected;

  @Mixin OverrideOption override = new OverrideOption();

  List<String> words() {
    return new Arguments()
        .option("--expected-target", expected)
        .option("--override", override.reason())
        .flag("--dry-run", dryRun)
        .words();
  }
}
