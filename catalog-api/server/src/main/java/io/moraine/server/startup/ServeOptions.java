package io.moraine.server.startup;

import static java.util.Objects.requireNonNull;

import io.moraine.core.CatalogSettings;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.format.metadata.ClientDeletes;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.TableFiles;
import io.moraine.server.identity.AuthOptions;
import io.moraine.server.identity.AuthSettings;
import io.moraine.server.operations.OperationsOptions;
import io.moraine.server.storage.StorageAccessOptions;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The server's flags. Their values are read by name, through {@link SettingSources}. */
@SuppressWarnings("UnusedVariable")
public final class ServeOptions {
  private static final int DEFAULT_PORT = 8181;
  private static final int DEFAULT_RUNS_KEPT = 1000;
  private static final int DEFAULT_JOBS_KEPT = 1000;
  private static final int MAX_PORT = 65_535;

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description =
          "The folder of the version store (default: .moraine; for the demo, .moraine/demo).")
  private @Nullable String data;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "The address to listen on; without --auth, only loopback (default: 127.0.0.1).")
  private @Nullable String host;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The port; 0 picks a free one (default: 8181).")
  private @Nullable String port;

  @Option(
      names = "--warehouse",
      paramLabel = "URI",
      description = "A folder or s3://bucket/prefix for new tables (default: inside --data).")
  private @Nullable String warehouse;

  @Option(
      names = "--io",
      paramLabel = "KEY=VALUE",
      description = "An Iceberg FileIO property, such as s3.endpoint. Repeatable.")
  private @Nullable List<String> io;

  @Option(
      names = "--allow-location",
      paramLabel = "URI",
      description = "Another root in which tables may live. Repeatable.")
  private @Nullable List<String> allowLocation;

  @Option(
      names = "--allow-client-deletes",
      description =
          "Let engines turn on their own clean-up, which can delete files that other branches"
              + " need.")
  private boolean allowClientDeletes;

  @Option(
      names = "--cache-bytes",
      paramLabel = "N",
      description = "Heap for caches (default: a quarter of the heap).")
  private @Nullable String cacheBytes;

  @Option(
      names = "--keep-check-runs",
      paramLabel = "N",
      description = "How many check runs that published nothing are kept (default: 1000).")
  private @Nullable String keepCheckRuns;

  @Option(
      names = "--keep-jobs",
      paramLabel = "N",
      description = "How many jobs of each kind stay on record (default: 1000).")
  private @Nullable String keepJobs;

  @Mixin private DatabaseOptions database = new DatabaseOptions();
  @Mixin private AuthOptions auth = new AuthOptions();
  @Mixin private StorageAccessOptions storageAccess = new StorageAccessOptions();
  @Mixin private OperationsOptions operations = new OperationsOptions();

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "A file of key=value lines, with these flags' names as keys.")
  private @Nullable String config;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  private boolean help;

  /** Adds a flag for each limit. */
  public static final class LimitFlags implements CommandLine.IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      for (Limit limit : Limit.values()) {
        command.addOption(
            OptionSpec.builder("--" + limit.setting())
                .type(String.class)
                .paramLabel("N")
                .description("%s (default: %d).".formatted(limit.meaning(), limit.defaultValue()))
                .build());
      }
      return command;
    }
  }

  public ServerSettings resolve(Path defaultData) {
    SettingSources sources =
        SettingSources.of(requireNonNull(command).commandLine(), System.getenv());
    Path dataFolder = sources.path("data").orElse(defaultData).toAbsolutePath().normalize();
    Map<Limit, Integer> limits = new EnumMap<>(Limit.class);
    for (Limit limit : Limit.values()) {
      sources
          .number(limit.setting(), 1, 1 << 30)
          .ifPresent(value -> limits.put(limit, value.intValue()));
    }
    CatalogSettings catalog =
        new CatalogSettings(
            sources.location("warehouse").orElse(Locations.of(dataFolder.resolve("warehouse"))),
            sources.locations("allow-location"),
            sources.map("io"),
            sources.flag("allow-client-deletes") ? ClientDeletes.ALLOWED : ClientDeletes.REFUSED,
            new Limits(limits),
            sources
                .number("cache-bytes", 0, Long.MAX_VALUE)
                .orElse(Runtime.getRuntime().maxMemory() / 4));
    AuthSettings authSettings = auth.resolve(sources);
    return new ServerSettings(
        dataFolder,
        database.resolve(sources).orElse(null),
        sources.text("host").orElse("127.0.0.1"),
        sources.number("port", 0, MAX_PORT).map(Long::intValue).orElse(DEFAULT_PORT),
        authSettings.isOn() ? catalog.with(TableFiles.Reach.OWN_FOLDERS) : catalog,
        sources
            .number("keep-check-runs", 1, 1_000_000)
            .map(Long::intValue)
            .orElse(DEFAULT_RUNS_KEPT),
        sources.number("keep-jobs", 1, 1_000_000).map(Long::intValue).orElse(DEFAULT_JOBS_KEPT),
        authSettings,
        storageAccess.resolve(sources),
        operations.resolve(sources));
  }
}
