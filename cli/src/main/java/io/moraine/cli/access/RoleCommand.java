package io.moraine.cli.access;

import picocli.CommandLine.Command;

/** {@code moraine role}. */
@Command(
    name = "role",
    header = "Give principals roles.",
    customSynopsis = "COMMAND [ARGUMENTS] [OPTIONS]",
    description =
        "A role is a name that grants are given to, and needs no creating. A user also has a role"
            + " for each of its OIDC groups.",
    footer = {"moraine role assign analysts dashboard", "moraine role list"},
    subcommands = {AssignRoleCommand.class, UnassignRoleCommand.class, ListRolesCommand.class})
public final class RoleCommand {}
