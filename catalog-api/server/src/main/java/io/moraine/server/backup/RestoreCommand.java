package io.moraine.server.backup;

import static java.util.Objects.requireNonNull;

import io.moraine.client.backup.BackupSummary;
import io.moraine.server.records.Migrations;
import io.moraine.server.records.Records;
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
      "Rebuild a data folder from a backup.",
      "It checks the whole backup before it writes, and never overwrites a catalog."
    },
    sortOptions = false,
    customSynopsis = "moraine admin restore FILE --data DIR [--json]",
    usageHelpWidth = 100,
    footer = {"", "Example:", "  moraine admin restore lake.backup --data /srv/moraine"})
@SuppressWarnings("UnusedVariable")
public final class RestoreCommand implements Runnable {
  @Spec private @Nullable CommandSpec command;

  @Parameters(paramLabel = "FILE", description = "What `moraine admin backup` wrote.")
  private @Nullable Path file;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      required = true,
      description = "The folder to fill. It may hold a warehouse, but no store.")
  private @Nullable Path data;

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
    Path folder = given("--data", data).toAbsolutePath().normalize();
    BackupSummary backup = new Restore(given("FILE", file), folder, Migrations.BUILT_IN).run();
    RestoreReport report = RestoreReport.of(backup, folder);
    if (json) {
      System.out.println(Records.toJson(report));
    } else {
      System.out.print(report.text());
      report.warnings().forEach(line -> System.err.println("warning: " + line));
    }
  }

  /** An unset variable of the shell would otherwise stand for the current folder. */
  private Path given(String name, @Nullable Path path) {
    if (path == null || path.toString().isBlank()) {
      throw new ParameterException(requireNonNull(command).commandLine(), name + " is empty");
    }
    return path;
  }
}
