package io.moraine.cli.migrate;

import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.catalogs.CatalogOptions;
import io.moraine.cli.catalogs.Catalogs;
import io.moraine.cli.catalogs.OtherCatalog;
import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.iceberg.IcebergSession;
import io.moraine.cli.iceberg.StorageOptions;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.Entry;
import io.moraine.client.api.RefType;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine export}. */
@Command(
    name = "export",
    header = "Register one revision's tables in another Iceberg catalog, without copying data.",
    customSynopsis = "URI [REV] [OPTIONS]",
    description = {
      "URI is a REST catalog's URL, a JDBC URL, or the folder of a Hadoop catalog. Each table gets"
          + " a new folder there for what is written later, and goes on reading its files here. A"
          + " tag keeps those files from garbage collection.",
      "It replaces nothing in the other catalog. If it is interrupted, run it again."
    },
    footer = {
      "moraine export https://example.com/api --location s3://lake/new --dry-run",
      "moraine export jdbc:sqlite:lake.db --property catalog-name=lake --location new",
      "moraine export s3://lake/hadoop-catalog v1.0 --namespace sales"
    })
public final class ExportCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "URI")
  String address = "";

  @Parameters(index = "1", arity = "0..1", paramLabel = "REV")
  @Nullable String revision;

  @Option(
      names = "--location",
      paramLabel = "FOLDER",
      description = "The folder in which the tables get theirs. Needed for REST and JDBC catalogs.")
  @Nullable String location;

  @Option(names = "--dry-run", description = "Say what would be registered, and write nothing.")
  boolean dryRun;

  @Option(
      names = "--skip-existing",
      description = "Export the rest when the other catalog has other tables of some names.")
  boolean skipsExisting;

  @Option(
      names = "--tag",
      paramLabel = "NAME",
      description = "The tag that keeps the files. Default: export/ and the commit's id.")
  @Nullable String tag;

  @Mixin Selection selection = new Selection();
  @Mixin CatalogOptions catalog = new CatalogOptions();
  @Mixin StorageOptions storage = new StorageOptions();

  /**
   * The result with {@code --json}.
   *
   * @param tag absent in a dry run, and if there is no table
   */
  record Result(
      String commit,
      String target,
      @Nullable String tag,
      List<Export.Outcome> entries,
      List<Problems.Problem> skipped) {}

  @Override
  public void run(Context context) {
    boolean isFolder = !address.matches("(?is)(https?://|jdbc:).*");
    if (isFolder == (location != null)) {
      throw isFolder
          ? Failure.usage(
              "A Hadoop catalog's tables lie in its own folder", "Leave out --location.")
          : Failure.usage(
              "--location is needed",
              "Give a folder for what the other catalog writes later, such as its warehouse.");
    }
    IcebergSession.run(
        context,
        storage,
        session -> {
          String commit = session.commitOf(context.revision(revision));
          Catalogs.Use use = dryRun ? Catalogs.Use.REHEARSE : Catalogs.Use.WRITE;
          try (OtherCatalog other =
              Catalogs.open(
                  address, catalog.properties(), storage.properties(context.environment()), use)) {
            var export =
                new Export(
                    session.catalogAt(commit),
                    other,
                    location == null ? null : Catalogs.location(location),
                    context.output());
            run(context, commit, other, export);
          }
        });
  }

  private void run(Context context, String commit, OtherCatalog other, Export export) {
    Output output = context.output();
    List<Entry> entries =
        MoraineClient.<Entry>all(page -> context.client().entries(commit, page))
            .filter(
                entry ->
                    entry.kind().equals("namespace")
                        ? selection.includesOrIsAbove(entry.path())
                        : selection.includes(entry.path().subList(0, entry.path().size() - 1)))
            .toList();
    selection.requireAllAmong(
        entries.stream().map(Entry::path).toList(), context.revision(revision));
    var problems = new Problems();
    List<Export.Outcome> outcomes = export.plan(entries, problems);
    if (!skipsExisting) {
      problems.requireNone(
          output, "Nothing was exported, because of:", "To export the rest, add --skip-existing.");
    }
    // The tag comes first: a table that is registered there must never lose its files.
    String pin =
        dryRun || outcomes.stream().noneMatch(one -> one.kind().equals("table"))
            ? null
            : pin(context, commit);
    if (!dryRun) {
      export.run();
    }
    output.result(
        new Result(commit, other.label(), pin, outcomes, problems.list()),
        () -> {
          List<Export.Outcome> added =
              outcomes.stream().filter(one -> one.action().equals("added")).toList();
          output.line(
              added.isEmpty() ? "Nothing new in " : dryRun ? "Would export " : "Exported ",
              Words.commit(commit),
              added.isEmpty() ? " for " : " to ",
              other.label());
          Grid grid = new Grid().indented(2);
          added.forEach(one -> grid.row(one.kind(), one.name()));
          output.lines(grid.lines());
          problems.warnSkipped(output);
          outcomes.stream()
              .filter(one -> one.action().equals("unsupported"))
              .forEach(
                  one ->
                      output.warning(
                          "The view ", one.name(), " is left out: that catalog has no views"));
          if (pin != null) {
            output.hint(
                "The tag ",
                pin,
                " keeps the tables' files. Keep it for as long as the other catalog reads them.");
            output.hint(
                "Never purge these tables there: that deletes manifests which this catalog needs.");
          }
        });
  }

  private String pin(Context context, String commit) {
    String name = requireNonNullElse(tag, "export/" + Words.shortId(commit));
    if (context
        .findRef(name)
        .filter(ref -> ref.type() == RefType.TAG && ref.commit().equals(commit))
        .isEmpty()) {
      context.client().createTag(name, commit);
    }
    return name;
  }
}
