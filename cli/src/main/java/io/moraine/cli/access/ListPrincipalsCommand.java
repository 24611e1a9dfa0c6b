package io.moraine.cli.access;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.Principal;
import java.util.List;
import picocli.CommandLine.Command;

/** {@code moraine principal list}. */
@Command(
    name = "list",
    header = "List principals, with the roles that they were given.",
    customSynopsis = "[OPTIONS]",
    footer = {"moraine principal list"})
final class ListPrincipalsCommand implements Subcommand {

  @Override
  public void run(Context context) {

    List<Principal> principals = MoraineClient.all(context.client().access()::principals).toList();
    Grid grid = new Grid().header("NAME", "KIND", "CREATED", "ROLES");
    principals.forEach(
        principal ->
            grid.row(
                principal.name(),
                Words.constant(principal.kind()),
                Words.time(principal.time()),
                String.join(", ", principal.roles())));
    context.output().result(principals, () -> context.output().lines(grid.lines()));
  }
}
