package io.moraine.cli.server;

import picocli.CommandLine.Command;

/** {@code moraine admin restore}. */
@Command(
    name = "restore",
    header = "Rebuild a catalog from a backup.",
    customSynopsis = "FILE (--data DIR | --database JDBC_URL)",
    description =
        "It needs no server. It checks the whole backup before it writes, and never overwrites a"
            + " catalog. DIR may hold a warehouse.",
    footer = {"moraine admin restore lake.backup --data /var/lib/moraine"})
public final class RestoreCommand extends ServerCommand {}
