package io.moraine.cli.webhook;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.client.api.Webhook;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code moraine webhook remove}. */
@Command(
    name = "remove",
    header = "Remove a webhook, with the events that it has not yet been sent.",
    customSynopsis = "NAME",
    footer = "moraine webhook remove alerts")
final class RemoveCommand implements Subcommand {
  @Parameters(paramLabel = "NAME")
  String name = "";

  @Override
  public void run(Context context) {
    Webhook removed = context.client().webhooks().remove(name);
    context.output().resultLine(removed, "Removed the webhook ", name);
  }
}
