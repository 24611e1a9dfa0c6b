package io.moraine.cli.migrate;

import io.moraine.cli.iceberg.Identifiers;
import io.moraine.cli.output.Output;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the imports from an Iceberg catalog and from Nessie have in common. */
final class CatalogImportOptions {
  @Option(names = "--dry-run", description = "Read and check everything, and commit nothing.")
  boolean dryRun;

  @Option(
      names = "--skip-unreadable",
      description = "Import the rest when some tables cannot be imported.")
  boolean skipsUnreadable;

  @Option(
      names = "--drop-lost-snapshots",
      description = "Leave out earlier snapshots whose files the source's clean-up has deleted.")
  boolean dropsLostSnapshots;

  @Option(
      names = "--default-namespace",
      paramLabel = "NAME",
      description = "The namespace for tables that are in none.")
  @Nullable String defaultNamespace;

  void refuseUnlessSkipped(Problems problems, Output output) {
    if (!skipsUnreadable) {
      problems.requireNone(
          output,
          ImportCommand.NOTHING_IMPORTED,
          "--skip-unreadable leaves these out, and imports whatever else there is.");
    }
  }

  /** The path that a table or view gets here. */
  List<String> place(List<String> path) {
    return path.size() > 1 || defaultNamespace == null
        ? path
        : Stream.concat(Stream.of(Identifiers.namespace(defaultNamespace).levels()), path.stream())
            .toList();
  }
}
