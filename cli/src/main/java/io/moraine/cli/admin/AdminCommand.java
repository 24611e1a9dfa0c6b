package io.moraine.cli.admin;

import picocli.CommandLine.Command;

/** {@code moraine admin}. */
@Command(
    name = "admin",
    header = "Back up, restore and verify the catalog.",
    customSynopsis = "COMMAND [ARGUMENTS] [OPTIONS]")
public final class AdminCommand {}
