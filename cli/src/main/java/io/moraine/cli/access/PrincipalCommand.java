package io.moraine.cli.access;

import picocli.CommandLine.Command;

/** {@code moraine principal}. */
@Command(
    name = "principal",
    header = "Create, list and remove services and users.",
    customSynopsis = "COMMAND [ARGUMENTS] [OPTIONS]",
    description = "A principal may do nothing until it has a grant.",
    footer = {"moraine principal create etl", "moraine principal list"},
    subcommands = {
      CreatePrincipalCommand.class,
      ListPrincipalsCommand.class,
      RemovePrincipalCommand.class
    })
public final class PrincipalCommand {}
