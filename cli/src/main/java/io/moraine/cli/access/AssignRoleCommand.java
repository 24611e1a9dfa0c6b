package io.moraine.cli.access;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code moraine role assign}. */
@Command(
    name = "assign",
    header = "Give a principal a role.",
    customSynopsis = "ROLE PRINCIPAL",
    footer = {"moraine role assign analysts dashboard"})
final class AssignRoleCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "ROLE")
  String role = "";

  @Parameters(index = "1", paramLabel = "PRINCIPAL")
  String principal = "";

  @Override
  public void run(Context context) {

    context
        .output()
        .resultLine(
            context.client().access().assignRole(principal, role),
            principal,
            " has the role ",
            role);
  }
}
