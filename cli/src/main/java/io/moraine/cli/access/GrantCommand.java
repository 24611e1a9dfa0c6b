package io.moraine.cli.access;

import picocli.CommandLine.Command;

/** {@code moraine grant}. */
@Command(
    name = "grant",
    header = "Give, list and revoke permissions.",
    customSynopsis = "COMMAND [ARGUMENTS] [OPTIONS]",
    description = "Nothing is allowed without a grant. A change holds from the next request on.",
    footer = {"moraine grant give read --role analysts --refs main", "moraine grant list"},
    subcommands = {GiveGrantCommand.class, ListGrantsCommand.class, RevokeGrantCommand.class})
public final class GrantCommand {}
