package io.moraine.cli.access;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.client.api.Token;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code moraine token revoke}. */
@Command(
    name = "revoke",
    header = "Revoke a token, and the access tokens made from it.",
    customSynopsis = "ID",
    footer = {"moraine token revoke 7"})
final class RevokeTokenCommand implements Subcommand {
  @Parameters(paramLabel = "ID")
  String id = "";

  @Override
  public void run(Context context) {

    long number = AccessText.id(id, "token");
    Token revoked = context.client().access().revokeToken(number);
    context
        .output()
        .resultLine(revoked, "Revoked token ", revoked.id(), " of ", revoked.principal());
  }
}
