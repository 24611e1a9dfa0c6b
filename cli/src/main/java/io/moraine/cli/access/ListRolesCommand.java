package io.moraine.cli.access;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Output;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.Role;
import java.util.List;
import picocli.CommandLine.Command;

/** {@code moraine role list}. */
@Command(
    name = "list",
    header = "List the roles that have a grant or a member.",
    customSynopsis = "[OPTIONS]",
    description = "Members through OIDC groups are not shown.",
    footer = {"moraine role list"})
final class ListRolesCommand implements Subcommand {

  @Override
  public void run(Context context) {

    List<Role> roles = MoraineClient.all(context.client().access()::roles).toList();
    Grid grid = new Grid().header("ROLE", "PRINCIPALS");
    roles.forEach(role -> grid.row(role.name(), String.join(", ", role.principals())));
    Output output = context.output();
    output.result(
        roles,
        roles.isEmpty()
            ? () -> output.note("There are no roles.")
            : () -> output.lines(grid.lines()));
  }
}
