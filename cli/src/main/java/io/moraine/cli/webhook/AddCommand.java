package io.moraine.cli.webhook;

import static java.util.Objects.requireNonNull;

import io.moraine.cli.command.Choices;
import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Output;
import io.moraine.client.api.EventType;
import io.moraine.client.api.Webhook;
import io.moraine.client.api.WebhookRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine webhook add}. */
@Command(
    name = "add",
    header = "Add a webhook, and show its secret.",
    customSynopsis = "NAME URL [OPTIONS]",
    description = "It is told of all that happens from now on. The secret is shown only this once.",
    footer = {
      "moraine webhook add audit-log http://localhost:9000/events",
      "moraine webhook add alerts https://example.com/lake --event check-failed"
    })
final class AddCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "NAME")
  String name = "";

  @Parameters(index = "1", paramLabel = "URL")
  String target = "";

  @Option(
      names = "--branch",
      paramLabel = "GLOB",
      description = "Only refs that match; * matches anything (default: all).")
  @Nullable String branch;

  @Option(
      names = "--event",
      paramLabel = "EVENT",
      split = ",",
      description =
          "commit, merge, check-failed, reset, create or delete (default: the first three)."
              + " Repeatable.")
  @Nullable List<String> events;

  @Override
  public void run(Context context) {
    List<EventType> types =
        events == null ? null : events.stream().map(AddCommand::eventType).toList();
    Webhook added =
        context.client().webhooks().add(new WebhookRequest(name, target, branch, types));
    Output output = context.output();
    output.result(
        added,
        () -> {
          output.line(
              "Added the webhook ",
              added.name(),
              " for ",
              ListCommand.events(added),
              " on ",
              added.branch());
          output.line("Secret: ", requireNonNull(added.secret()));
          output.hint("Give the secret to the receiver now. It is not shown again.");
        });
  }

  private static EventType eventType(String word) {
    return Choices.oneOf("event", word, EventType.values());
  }
}
