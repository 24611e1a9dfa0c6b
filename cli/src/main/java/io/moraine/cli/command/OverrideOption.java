package io.moraine.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of a command that can set a branch's protection aside. */
public final class OverrideOption {

  @Option(
      names = "--override",
      paramLabel = "REASON",
      description =
          "Go ahead in spite of the policy. The commit, or else the reflog, records the reason.")
  @Nullable String reason;

  public @Nullable String reason() {
    return reason;
  }
}
