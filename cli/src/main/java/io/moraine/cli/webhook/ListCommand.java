package io.moraine.cli.webhook;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.EventType;
import io.moraine.client.api.Webhook;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

/** {@code moraine webhook list}. */
@Command(
    name = "list",
    header = "List webhooks, and whether their events get through.",
    customSynopsis = "[OPTIONS]",
    footer = "moraine webhook list")
final class ListCommand implements Subcommand {
  @Override
  public void run(Context context) {
    List<Webhook> hooks = MoraineClient.all(context.client().webhooks()::list).toList();
    Output output = context.output();
    output.result(hooks, () -> print(hooks, output));
  }

  private static void print(List<Webhook> hooks, Output output) {
    if (hooks.isEmpty()) {
      output.note("There are no webhooks.");
      return;
    }
    Grid grid = new Grid().header("NAME", "BRANCH", "EVENTS", "STATE", "URL");
    for (Webhook hook : hooks) {
      grid.row(
          hook.name(),
          hook.branch(),
          events(hook),
          hook.retrying() == 0
              ? Style.ADDED.of("ok")
              : Style.REMOVED.of("retrying on " + Words.count(hook.retrying(), "ref")),
          hook.url());
    }
    output.lines(grid.lines());
  }

  static String events(Webhook hook) {
    return hook.events().stream().map(EventType::word).collect(Collectors.joining(","));
  }
}
