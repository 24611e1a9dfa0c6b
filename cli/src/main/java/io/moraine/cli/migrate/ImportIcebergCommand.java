package io.moraine.cli.migrate;

import io.moraine.cli.catalogs.CatalogOptions;
import io.moraine.cli.catalogs.Catalogs;
import io.moraine.cli.catalogs.OtherCatalog;
import io.moraine.cli.command.Context;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.iceberg.IcebergSession;
import io.moraine.cli.iceberg.StorageOptions;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Words;
import io.moraine.client.api.ApiError;
import io.moraine.client.api.Commit;
import io.moraine.client.api.ImportEntry;
import io.moraine.client.api.ImportRequest;
import io.moraine.client.api.ImportResult;
import io.moraine.client.api.ImportedEntry;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine import iceberg}. */
@Command(
    name = "iceberg",
    header = "Import the namespaces, tables and views of an Iceberg catalog.",
    customSynopsis = "URI [OPTIONS]",
    description = {
      "URI is a REST catalog's URL, a JDBC URL, or the folder of a Hadoop catalog. All that it"
          + " holds lands as one commit on the current branch, with every snapshot. Run it again to"
          + " pick up what has changed there.",
      "The server reads the source's files, so it needs --allow-location for them."
    },
    footer = {
      "moraine import iceberg https://example.com/api --property warehouse=lake",
      "moraine import iceberg jdbc:postgresql://db/lake --properties db.properties",
      "moraine import iceberg s3://lake/warehouse --namespace sales"
    })
final class ImportIcebergCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "URI")
  String address = "";

  @Mixin CatalogImportOptions options = new CatalogImportOptions();

  @Option(
      names = "--overwrite",
      description =
          "Take the source's version of tables that were changed here, and of names that are"
              + " taken.")
  boolean overwrites;

  @Mixin Selection selection = new Selection();
  @Mixin CatalogOptions catalog = new CatalogOptions();
  @Mixin StorageOptions storage = new StorageOptions();
  @Mixin MessageOption message = new MessageOption();

  /**
   * The result with {@code --json}.
   *
   * @param commit absent in a dry run, and if there was nothing new
   */
  record Result(
      String branch,
      String source,
      @Nullable Commit commit,
      List<ImportedEntry> entries,
      List<Problems.Problem> skipped,
      List<String> warnings) {}

  @Override
  public void run(Context context) {
    IcebergSession.run(
        context,
        storage,
        session -> {
          String branch = session.branch();
          var problems = new Problems();
          String source;
          List<ImportEntry> found;
          try (OtherCatalog other =
              Catalogs.open(
                  address,
                  catalog.properties(),
                  storage.properties(context.environment()),
                  Catalogs.Use.READ)) {
            source = other.label();
            found =
                Catalogs.using(
                    address,
                    () -> new Discovery(options, selection, problems, context.output()).of(other));
          }
          land(context, branch, source, found, problems);
        });
  }

  private void land(
      Context context, String branch, String source, List<ImportEntry> found, Problems problems) {
    Output output = context.output();
    Function<List<ImportEntry>, ImportRequest> request =
        entries -> {
          ImportRequest plain =
              ImportRequest.of(branch, source, entries)
                  .withMessage(message.text())
                  .leavingOut(problems.list().stream().map(Problems.Problem::name).toList());
          return overwrites ? plain.overwriting() : plain;
        };
    output.progress("Comparing with ", branch);
    List<ImportedEntry> plan =
        context.client().imports().run(request.apply(found).asDryRun()).entries();
    List<String> warnings = new ArrayList<>();
    List<ImportEntry> ready = check(context, found, plan, problems, warnings);
    options.refuseUnlessSkipped(problems, output);
    output.progress(options.dryRun ? "Comparing with " : "Committing to ", branch);
    ImportRequest rest = request.apply(ready);
    ImportResult result = context.client().imports().run(options.dryRun ? rest.asDryRun() : rest);
    output.result(
        new Result(branch, source, result.commit(), result.entries(), problems.list(), warnings),
        () -> {
          print(context, branch, source, result);
          problems.warnSkipped(output);
          warnings.forEach(output::warning);
          if (result.commit() != null) {
            output.hint(ImportCommand.CLEAN_UP_WARNING);
          }
        });
  }

  /** The entries that can be imported. Only those that would change have their files read. */
  private List<ImportEntry> check(
      Context context,
      List<ImportEntry> found,
      List<ImportedEntry> plan,
      Problems problems,
      List<String> warnings) {
    Set<ImportEntry> changing = new LinkedHashSet<>();
    List<ImportEntry> accepted = new ArrayList<>();
    for (int i = 0; i < found.size(); i++) {
      ImportEntry entry = found.get(i);
      ApiError problem = plan.get(i).problem();
      if (problem != null) {
        problems.add(entry.kind(), entry.name(), problem);
        continue;
      }
      accepted.add(entry);
      if (entry.kind().equals("table") && !plan.get(i).action().equals("unchanged")) {
        changing.add(entry);
      }
    }
    var checks = new FileChecks(context, options);
    checks.run(changing);
    List<ImportEntry> ready = new ArrayList<>();
    for (ImportEntry entry : accepted) {
      Optional<ApiError> problem =
          changing.contains(entry) ? checks.problemOf(entry) : Optional.empty();
      if (problem.isPresent()) {
        problems.add(entry.kind(), entry.name(), problem.get());
      } else if (changing.contains(entry)) {
        ready.add(entry.withFindings(checks.of(entry)));
        checks.lossOf(entry).ifPresent(warnings::add);
      } else {
        ready.add(entry);
      }
    }
    return ready;
  }

  private void print(Context context, String branch, String source, ImportResult result) {
    Output output = context.output();
    List<ImportedEntry> changed =
        result.entries().stream().filter(entry -> !entry.action().equals("unchanged")).toList();
    Commit commit = result.commit();
    if (commit != null) {
      output.line(
          "[", branch, " ", Words.commit(commit.id()), "] ", Words.subject(commit.message()));
    } else if (changed.isEmpty()) {
      output.line("Nothing new in ", source, " for ", branch);
    } else {
      output.line("Would import from ", source, " to ", branch, ":");
    }
    Grid grid = new Grid().indented(2);
    changed.forEach(
        entry ->
            grid.row(
                entry.action(),
                entry.kind(),
                entry.previousName() == null
                    ? entry.name()
                    : entry.previousName() + " -> " + entry.name()));
    output.lines(grid.lines());
  }
}
