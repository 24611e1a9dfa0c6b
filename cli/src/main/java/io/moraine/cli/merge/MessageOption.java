package io.moraine.cli.merge;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code -m} option. */
final class MessageOption {
  @Option(
      names = {"-m", "--message"},
      paramLabel = "TEXT",
      description = "The message of the new commit.")
  @Nullable String text;
}
