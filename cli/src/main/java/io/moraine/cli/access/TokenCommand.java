package io.moraine.cli.access;

import picocli.CommandLine.Command;

/** {@code moraine token}. */
@Command(
    name = "token",
    header = "Create, list and revoke service principals' tokens.",
    customSynopsis = "COMMAND [ARGUMENTS] [OPTIONS]",
    description =
        "A token is a bearer token, and the secret of an engine's credential NAME:SECRET.",
    footer = {"moraine token create etl --expires-in 30d", "moraine token list"},
    subcommands = {
      CreateTokenCommand.class,
      ListTokensCommand.class,
      RevokeTokenCommand.class,
      PrintTokenCommand.class
    })
public final class TokenCommand {}
