package io.moraine.cli.job;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code moraine admin verify}. */
@Command(
    name = "verify",
    header = "Check the store's hashes, and that all retained files exist.",
    customSynopsis = "[OPTIONS]",
    description = {"It changes nothing, and exits with 1 if it finds a problem.", Starting.WAITING},
    footer = "moraine admin verify")
public final class VerifyCommand implements Subcommand {
  @Mixin Starting starting = new Starting();

  @Override
  public void run(Context context) {
    starting.start(context, client -> client.jobs().startVerify());
  }
}
