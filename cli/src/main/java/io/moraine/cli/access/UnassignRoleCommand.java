package io.moraine.cli.access;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code moraine role unassign}. */
@Command(
    name = "unassign",
    header = "Take a role from a principal.",
    customSynopsis = "ROLE PRINCIPAL",
    footer = {"moraine role unassign analysts dashboard"})
final class UnassignRoleCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "ROLE")
  String role = "";

  @Parameters(index = "1", paramLabel = "PRINCIPAL")
  String principal = "";

  @Override
  public void run(Context context) {

    context
        .output()
        .resultLine(
            context.client().access().unassignRole(principal, role),
            "Took the role ",
            role,
            " from ",
            principal);
  }
}
