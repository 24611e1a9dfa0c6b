package io.moraine.cli.access;

import io.moraine.cli.command.Choices;
import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.Subcommand;
import io.moraine.client.api.Grant;
import io.moraine.client.api.GrantRequest;
import io.moraine.client.api.Privilege;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine grant give}. */
@Command(
    name = "give",
    header = "Give a principal or a role a privilege.",
    customSynopsis = "PRIVILEGE --refs GLOB [OPTIONS]",
    description =
        "PRIVILEGE is read, write, merge, report or admin. Each includes read, and admin includes"
            + " all. Give one of --principal and --role.",
    footer = {
      "moraine grant give write --principal etl --refs 'etl/*' --namespace sales",
      "# An administrator of the catalog",
      "moraine grant give admin --role platform --refs '*'"
    })
final class GiveGrantCommand implements Subcommand {
  @Parameters(paramLabel = "PRIVILEGE")
  String privilege = "";

  @Option(
      names = "--principal",
      paramLabel = "PRINCIPAL",
      description = "The service or user that gets it.")
  @Nullable String principal;

  @Option(
      names = "--role",
      paramLabel = "ROLE",
      description = "The role or OIDC group that gets it.")
  @Nullable String role;

  @Option(
      names = "--refs",
      paramLabel = "GLOB",
      required = true,
      description = "The branches and tags on which it holds; * matches anything.")
  String refs = "";

  @Option(
      names = "--namespace",
      paramLabel = "NAMESPACE",
      description = "It holds only there and below. Default: the whole catalog.")
  @Nullable String namespace;

  @Override
  public void run(Context context) {

    if ((principal == null) == (role == null)) {
      throw Failure.usage("Give one of --principal and --role", "For example: --principal etl");
    }
    var request =
        new GrantRequest(
            principal,
            role,
            Choices.oneOf("privilege", privilege, Privilege.values()),
            refs,
            namespace);
    Grant grant = context.client().access().grant(request);
    context
        .output()
        .resultLine(
            grant,
            "Grant ",
            grant.id(),
            ": ",
            AccessText.subject(grant),
            " has ",
            AccessText.of(grant));
  }
}
