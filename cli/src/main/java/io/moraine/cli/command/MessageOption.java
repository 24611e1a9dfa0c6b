package io.moraine.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code -m} option. */
public final class MessageOption {
  @Option(
      names = {"-m", "--message"},
      paramLabel = "TEXT",
      description = "The message of the new commit.")
  @Nullable String text;

  public static MessageOption of(@Nullable String text) {
    MessageOption option = new MessageOption();
    option.text = text;
    return option;
  }

  public @Nullable String text() {
    return text;
  }
}
