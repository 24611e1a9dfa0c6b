package io.moraine.server.demo;

import static java.util.Objects.requireNonNullElse;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.ApiHeaders;
import io.moraine.core.CatalogSettings;
import io.moraine.core.error.CatalogException;
import io.moraine.format.storage.LocalFileIO;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.S3Clients;
import io.moraine.server.startup.ServeOptions;
import io.moraine.server.startup.Server;
import io.moraine.server.startup.ServerSettings;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code moraine demo}. */
@Command(
    name = "demo",
    description = "Play a write-audit-publish story, then keep serving.",
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    modelTransformer = ServeOptions.LimitFlags.class,
    footer = {
      "",
      "Each run publishes one more day of sales. Remove the data folder to start afresh.",
      "",
      "Examples:",
      "  moraine demo",
      "  moraine demo --port 8282"
    })
public final class DemoCommand implements Callable<Integer> {
  private static final String AUTHOR = "demo";

  @Mixin private ServeOptions options = new ServeOptions();

  @Override
  public Integer call() {
    ServerSettings settings = options.resolve(Path.of(".moraine", "demo"));
    if (settings.auth().isOn() || settings.auth().hasTls()) {
      throw CatalogException.invalid("The demo runs without --auth and TLS")
          .withHint("Run it without them, and then give its --data to `moraine serve` with them.");
    }
    return Server.run(settings, url -> play(url, settings));
  }

  private static void play(URI url, ServerSettings settings) {
    Map<String, String> connection = connection(url, settings.catalog());
    Story story =
        new Story(
            MoraineClient.builder(url).author(AUTHOR).build(),
            revision -> Sales.connect(connection, revision),
            System.out);
    try {
      story.play();
    } catch (RuntimeException e) {
      throw CatalogException.invalid(
              "The demo stopped: " + requireNonNullElse(e.getMessage(), e.toString()))
          .withHint(
              "To start afresh, give --data a folder that is empty. This one was %s."
                  .formatted(settings.data()));
    }
    System.out.print(NextSteps.text(url, settings.data()));
  }

  private static Map<String, String> connection(URI url, CatalogSettings catalog) {
    Map<String, String> properties = new HashMap<>();
    if (Locations.isLocal(catalog.warehouse())) {
      properties.put("io-impl", LocalFileIO.class.getName());
    } else {
      properties.putAll(S3Clients.withDefaults(catalog.ioProperties()));
      properties.put("io-impl", "org.apache.iceberg.aws.s3.S3FileIO");
    }
    properties.put("uri", url + "/iceberg");
    properties.put("header." + ApiHeaders.AUTHOR, AUTHOR);
    // Reports are sent in the background, and one that finds its catalog closed logs a warning.
    properties.put("rest-metrics-reporting-enabled", "false");
    return properties;
  }
}
