package io.moraine.cli.webhook;

import picocli.CommandLine.Command;

/** {@code moraine webhook}. */
@Command(
    name = "webhook",
    header = "Tell other systems of commits, merges and failed checks.",
    customSynopsis = "COMMAND [ARGUMENTS] [OPTIONS]",
    description =
        "The server posts each event as signed JSON: at least once, and in order for each branch.",
    footer = {
      "moraine webhook add alerts https://example.com/lake --branch main",
      "moraine webhook deliveries alerts"
    },
    subcommands = {
      AddCommand.class,
      ListCommand.class,
      RemoveCommand.class,
      DeliveriesCommand.class
    })
public final class WebhookCommand {}
