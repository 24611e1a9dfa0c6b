package io.moraine.cli.access;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.client.api.Grant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code moraine grant revoke}. */
@Command(
    name = "revoke",
    header = "Revoke a grant.",
    customSynopsis = "ID",
    footer = {"moraine grant revoke 12"})
final class RevokeGrantCommand implements Subcommand {
  @Parameters(paramLabel = "ID")
  String id = "";

  @Override
  public void run(Context context) {

    long number = AccessText.id(id, "grant");
    Grant grant = context.client().access().revokeGrant(number);
    context
        .output()
        .resultLine(grant, "Revoked ", AccessText.of(grant), " from ", AccessText.subject(grant));
  }
}
