package io.moraine.server.startup;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code moraine serve}. */
@Command(
    name = "serve",
    description = "Run the catalog server.",
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    modelTransformer = ServeOptions.LimitFlags.class,
    footer = {
      "",
      "Every flag is also a variable (--port is MORAINE_PORT) and a key in the --config file.",
      "",
      "Examples:",
      "  moraine serve",
      "  moraine serve --data /srv/moraine --port 9000",
      "  moraine serve --warehouse s3://lake/warehouse --io client.region=eu-west-1"
    })
public final class ServeCommand implements Callable<Integer> {
  @Mixin private ServeOptions options = new ServeOptions();

  @Override
  public Integer call() {
    return Server.run(options.resolve(Path.of(".moraine")), url -> {});
  }
}
