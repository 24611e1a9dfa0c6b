package io.moraine.cli.merge;

import io.moraine.cli.command.Failure;
import io.moraine.client.api.IsolationLevel;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --isolation} option. */
final class IsolationOption {
  @Option(
      names = "--isolation",
      paramLabel = "LEVEL",
      description =
          "What conflicts: with snapshot, only what would give wrong rows; with partition, also an"
              + " update where the other side added rows; with table, any change of rows on both"
              + " sides.")
  @Nullable String name;

  /** Null leaves the choice to the server, whose default depends on the operation. */
  @Nullable IsolationLevel level() {
    if (name == null) {
      return null;
    }
    for (IsolationLevel level : IsolationLevel.values()) {
      if (level.name().equalsIgnoreCase(name)) {
        return level;
      }
    }
    throw Failure.usage(
        "Unknown isolation level '" + name + "'", "Choose snapshot, partition or table.");
  }
}
