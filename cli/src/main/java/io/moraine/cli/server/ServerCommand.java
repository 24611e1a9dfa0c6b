package io.moraine.cli.server;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.Subcommand;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Unmatched;

/** Runs only when the CLI's jar is started without the launcher. */
abstract class ServerCommand implements Subcommand {
  @Unmatched List<String> serverArguments = new ArrayList<>();

  @Override
  public void run(Context context) {
    throw Failure.usage(
        "This command is part of the server, not of the CLI's jar",
        "Run it through the `moraine` launcher.");
  }
}
