package io.moraine.cli.policy;

import picocli.CommandLine.Command;

/** {@code moraine policy}. */
@Command(
    name = "policy",
    header = "Protect branches, and name the checks that a merge must pass.",
    customSynopsis = "COMMAND [ARGUMENTS] [OPTIONS]",
    description =
        "The catalog has one policy, a YAML file. The server keeps every version of it, outside all"
            + " branches.",
    footer = {"moraine policy apply policy.yaml", "moraine policy show"},
    subcommands = {ApplyCommand.class, ShowPolicyCommand.class, PolicyLogCommand.class})
public final class PolicyCommand {}
