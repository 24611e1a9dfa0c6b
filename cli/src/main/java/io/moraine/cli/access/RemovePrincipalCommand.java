package io.moraine.cli.access;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Words;
import io.moraine.client.api.Principal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code moraine principal remove}. */
@Command(
    name = "remove",
    header = "Remove a principal with its tokens, roles and grants.",
    customSynopsis = "PRINCIPAL",
    description = "A user who can still sign in comes back, with only what its groups give it.",
    footer = {"moraine principal remove etl"})
final class RemovePrincipalCommand implements Subcommand {
  @Parameters(paramLabel = "PRINCIPAL")
  String name = "";

  @Override
  public void run(Context context) {

    Principal removed = context.client().access().removePrincipal(name);
    context
        .output()
        .resultLine(removed, "Removed the ", Words.constant(removed.kind()), " ", removed.name());
  }
}
