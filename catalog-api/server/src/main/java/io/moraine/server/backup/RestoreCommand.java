package io.moraine.server.backup;

import static java.util.Objects.requireNonNull;

import io.moraine.server.records.JsonText;
import io.moraine.server.records.Migrations;
import io.moraine.versionstore.postgres.PostgresUrl;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code moraine admin restore}. */
@Command(
    name = "restore",
    description = {
      "Rebuild a catalog from a backup, in a data folder or in PostgreSQL.",
      "It checks the whole backup before it writes, and never overwrites a catalog."
    },
    sortOptions = false,
    customSynopsis = "moraine admin restore FILE (--data DIR | --database JDBC_URL) [--json]",
    usageHelpWidth = 100,
    footer = {
      "",
      "Examples:",
      "  moraine admin restore lake.backup --data /srv/moraine",
      "  moraine admin restore lake.backup --database 'jdbc:postgresql://db/lake?user=moraine'"
    })
@SuppressWarnings("UnusedVariable")
public final class RestoreCommand implements Runnable {
  @Spec private @Nullable CommandSpec command;

  @Parameters(paramLabel = "FILE", description = "What `moraine admin backup` wrote.")
  private @Nullable Path file;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The folder to fill. It may hold a warehouse, but no store.")
  private @Nullable Path data;

  @Option(
      names = "--database",
      paramLabel = "JDBC_URL",
      description = "The empty database to fill. MORAINE_DATABASE_PASSWORD gives its password.")
  private @Nullable String database;

  @Option(names = "--json", description = "Print the result, or the error, as JSON.")
  private boolean json;

  /** Every command takes these, and a restore needs neither a server nor a ref. */
  @Option(
      names = {"--url", "--ref"},
      hidden = true)
  private String @Nullable [] ignored;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  private boolean help;

  @Override
  public void run() {
    RestoreReport report = restore();
    if (json) {
      System.out.println(JsonText.write(report));
    } else {
      System.out.print(report.text());
      report.warnings().forEach(line -> System.err.println("warning: " + line));
    }
  }

  private RestoreReport restore() {
    if ((data == null) == (database == null)) {
      throw wrong("Give either --data or --database");
    }
    Restore restore = new Restore(given("FILE", file), Migrations.BUILT_IN);
    if (database != null) {
      PostgresUrl url = urlOf(database);
      return RestoreReport.of(restore.into(url), url);
    }
    Path folder = given("--data", data).toAbsolutePath().normalize();
    return RestoreReport.of(restore.into(folder), folder);
  }

  private PostgresUrl urlOf(String text) {
    try {
      PostgresUrl url = PostgresUrl.parse(text);
      String password = System.getenv("MORAINE_DATABASE_PASSWORD");
      return password == null || password.isEmpty() ? url : url.withPassword(password);
    } catch (IllegalArgumentException e) {
      throw wrong("--database " + e.getMessage());
    }
  }

  private ParameterException wrong(String message) {
    return new ParameterException(requireNonNull(command).commandLine(), message);
  }

  /** An unset variable of the shell would otherwise stand for the current folder. */
  private Path given(String name, @Nullable Path path) {
    if (path == null || path.toString().isBlank()) {
      throw wrong(name + " is empty");
    }
    return path;
  }
}
