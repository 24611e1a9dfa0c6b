package io.moraine.cli.migrate;

import io.moraine.cli.catalogs.CatalogOptions;
import io.moraine.cli.command.Context;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.command.Subcommand;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine import nessie}. */
@Command(
    name = "nessie",
    header = "Import the branches and tags of a Nessie server, with their shared ancestry.",
    customSynopsis = "URL [OPTIONS]",
    description = {
      "Nessie's default branch lands as one merge into the current branch. Its other branches and"
          + " its tags keep their names. The commits at which they fork come along, and no others."
          + " Run it again to pick up what has changed there.",
      "The server reads the source's files, so it needs --allow-location for them."
    },
    footer = {
      "moraine import nessie http://localhost:19120/api/v2 --dry-run",
      "moraine import nessie https://nessie.example.com --prefix nessie/"
    })
final class ImportNessieCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "URL")
  String address = "";

  @Option(
      names = "--prefix",
      paramLabel = "TEXT",
      description = "Put this before the names of Nessie's other branches and its tags.")
  String prefix = "";

  @Option(
      names = "--only",
      paramLabel = "NAME",
      description = "Only this branch or tag, beside the default branch. Repeatable.")
  List<String> only = new ArrayList<>();

  @Mixin CatalogImportOptions options = new CatalogImportOptions();
  @Mixin CatalogOptions catalog = new CatalogOptions();
  @Mixin MessageOption message = new MessageOption();

  @Override
  public void run(Context context) {
    new NessieImport(this).run(context);
  }
}
