package io.moraine.cli.webhook;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.MaxCount;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.api.WebhookDelivery;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code moraine webhook deliveries}. */
@Command(
    name = "deliveries",
    header = "Show the events that a webhook was sent, and how that went.",
    customSynopsis = "NAME [-n COUNT]",
    description =
        "The latest attempt comes first. Events that wait behind a failing one are not listed.",
    footer = "moraine webhook deliveries alerts -n 10")
final class DeliveriesCommand implements Subcommand {
  @Parameters(paramLabel = "NAME")
  String name = "";

  @Mixin MaxCount maxCount = new MaxCount();

  @Override
  public void run(Context context) {
    Output output = context.output();
    output.results(
        maxCount.fetch(page -> context.client().webhooks().deliveries(name, page)),
        delivery -> output.line(line(delivery)));
  }

  private static Line line(WebhookDelivery delivery) {
    String attempts = Words.count(delivery.attempts(), "attempt");
    Instant next = delivery.nextAttempt();
    return Line.of(
        Words.commit(delivery.commit()),
        " ",
        Style.FAINT.of(Words.time(delivery.time())),
        " ",
        Style.CHANGED.of(delivery.type().word()),
        " on ",
        delivery.ref(),
        ": ",
        next == null
            ? Line.of(Style.ADDED.of("delivered"), delivery.attempts() > 1 ? " in " + attempts : "")
            : Line.of(
                Style.REMOVED.of(attempts + " failed"),
                ", next at " + Words.time(next) + ". " + delivery.error()));
  }
}
