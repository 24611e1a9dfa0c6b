package io.moraine.cli.server;

import picocli.CommandLine.Command;

/** {@code moraine serve}. */
@Command(
    name = "serve",
    header = "Run the catalog server.",
    customSynopsis = "[--data DIR] [--port PORT] [--warehouse URI] [OPTIONS]",
    description = "`moraine serve --help` lists every option.",
    footer = {
      "# Keep everything in ./.moraine, and listen on port 8181",
      "moraine serve",
      "moraine serve --data /var/lib/moraine --warehouse s3://lake/tables"
    })
public final class ServeCommand extends ServerCommand {}
