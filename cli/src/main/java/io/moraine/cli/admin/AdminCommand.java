package io.moraine.cli.admin;

import io.moraine.cli.job.VerifyCommand;
import io.moraine.cli.server.RestoreCommand;
import picocli.CommandLine.Command;

/** {@code moraine admin}. */
@Command(
    name = "admin",
    header = "Back up, restore and verify the catalog.",
    customSynopsis = "COMMAND [ARGUMENTS] [OPTIONS]",
    footer = {
      "moraine admin backup lake.backup",
      "moraine admin restore lake.backup --data /var/lib/moraine",
      "moraine admin verify"
    },
    subcommands = {BackupCommand.class, RestoreCommand.class, VerifyCommand.class})
public final class AdminCommand {}
