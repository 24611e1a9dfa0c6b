package io.moraine.server.startup;

import io.moraine.versionstore.postgres.PostgresUrl;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of a server that keeps its catalog in PostgreSQL. */
@SuppressWarnings("UnusedVariable")
final class DatabaseOptions {
  private static final long DEFAULT_CONNECTIONS = 24;
  private static final long DEFAULT_LEASE_SECONDS = 15;

  @Option(
      names = "--database",
      paramLabel = "JDBC_URL",
      description =
          "Keep the catalog in PostgreSQL, which other servers may share, and not in --data."
              + " Needs --warehouse.")
  private @Nullable String database;

  @Option(
      names = "--database-password",
      paramLabel = "TEXT",
      description = "Its password. Prefer MORAINE_DATABASE_PASSWORD, since `ps` shows flags.")
  private @Nullable String password;

  @Option(
      names = "--database-connections",
      paramLabel = "N",
      description = "The most connections that this server pools (default: 24).")
  private @Nullable String connections;

  @Option(
      names = "--lease-seconds",
      paramLabel = "N",
      description =
          "How long this server may be silent before another takes over its work (default: 15).")
  private @Nullable String leaseSeconds;

  @Option(
      names = "--previous-warehouse",
      paramLabel = "URI",
      description = "Lets --warehouse replace this warehouse of the catalog in --database.")
  private @Nullable String previousWarehouse;

  Optional<DatabaseSettings> resolve(SettingSources sources) {
    return sources
        .text("database")
        .map(
            text -> {
              PostgresUrl url = parse(text, sources);
              if (sources.text("warehouse").isEmpty()) {
                throw sources.wrong(
                    sources.origin("database")
                        + " needs --warehouse: a location that every server reaches");
              }
              return new DatabaseSettings(
                  sources.text("database-password").map(url::withPassword).orElse(url),
                  sources
                      .number("database-connections", 6, 1000)
                      .orElse(DEFAULT_CONNECTIONS)
                      .intValue(),
                  Duration.ofSeconds(
                      sources.number("lease-seconds", 2, 3600).orElse(DEFAULT_LEASE_SECONDS)),
                  sources.location("previous-warehouse").orElse(null));
            });
  }

  private static PostgresUrl parse(String text, SettingSources sources) {
    try {
      return PostgresUrl.parse(text);
    } catch (IllegalArgumentException e) {
      throw sources.wrong(sources.origin("database") + " " + e.getMessage());
    }
  }
}
