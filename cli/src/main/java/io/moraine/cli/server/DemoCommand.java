package io.moraine.cli.server;

import picocli.CommandLine.Command;

/** {@code moraine demo}. */
@Command(
    name = "demo",
    header = "Play a write-audit-publish story, then keep serving.",
    customSynopsis = "[OPTIONS]",
    description = "`moraine demo --help` lists every option.",
    footer = {"moraine demo", "moraine demo --port 8282"})
public final class DemoCommand extends ServerCommand {}
