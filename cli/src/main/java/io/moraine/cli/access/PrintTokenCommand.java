package io.moraine.cli.access;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import java.util.Map;
import picocli.CommandLine.Command;

/** {@code moraine token print}. */
@Command(
    name = "print",
    header = "Print the token of your login, for another program.",
    customSynopsis = "[OPTIONS]",
    description = "An OIDC token is renewed first, and lasts as long as the provider lets it.",
    footer = {"moraine token print"})
final class PrintTokenCommand implements Subcommand {

  @Override
  public void run(Context context) {

    String token = context.credentials().newestToken();
    context.output().resultLine(Map.of("token", token), token);
  }
}
