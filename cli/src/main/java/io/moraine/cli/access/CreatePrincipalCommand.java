package io.moraine.cli.access;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Words;
import io.moraine.client.api.Principal;
import io.moraine.client.api.PrincipalKind;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine principal create}. */
@Command(
    name = "create",
    header = "Create a service principal, or a user ahead of its first login.",
    customSynopsis = "NAME [--user]",
    footer = {"moraine principal create etl", "moraine principal create analyst --user"})
final class CreatePrincipalCommand implements Subcommand {
  @Parameters(paramLabel = "NAME")
  String name = "";

  @Option(
      names = "--user",
      description = "It signs in through the OIDC provider, and has no tokens.")
  boolean isUser;

  @Override
  public void run(Context context) {

    Principal created =
        context
            .client()
            .access()
            .createPrincipal(name, isUser ? PrincipalKind.USER : PrincipalKind.SERVICE);
    context
        .output()
        .resultLine(created, "Created the ", Words.constant(created.kind()), " ", created.name());
  }
}
