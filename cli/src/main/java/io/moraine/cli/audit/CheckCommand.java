package io.moraine.cli.audit;

import picocli.CommandLine.Command;

/** {@code moraine check}. */
@Command(
    name = "check",
    header = "Report a check that another tool ran, or list the runs of checks.",
    customSynopsis = "COMMAND [ARGUMENTS] [OPTIONS]",
    description =
        "A policy names the checks of a branch, and `moraine audit` makes the preview that they"
            + " read.",
    footer = "moraine check report dbt --preview 3f2a9c1b7d4e --passed",
    subcommands = {ReportCommand.class, RunsCommand.class})
public final class CheckCommand {}
