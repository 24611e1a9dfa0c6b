package io.moraine.cli.migrate;

import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.iceberg.IcebergSession;
import io.moraine.cli.iceberg.Identifiers;
import io.moraine.cli.iceberg.SnapshotCommits;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.api.ApiError;
import io.moraine.format.folder.FolderImport;
import io.moraine.format.folder.ImportRequest;
import io.moraine.format.folder.ImportRequest.Flag;
import io.moraine.format.folder.ImportResult;
import io.moraine.format.folder.RefusedFilesException;
import io.moraine.format.folder.SourceFolder;
import io.moraine.format.folder.SourceTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.rest.RESTCatalog;

/** One run of {@code moraine import parquet} or {@code moraine import delta}. */
final class FolderImporting {
  private final Context context;
  private final FolderOptions options;

  FolderImporting(Context context, FolderOptions options) {
    this.context = context;
    this.options = options;
  }

  void run(
      Function<SourceFolder, SourceTable> reader, Map<String, String> types, Set<Flag> ownFlags) {
    TableIdentifier name = Identifiers.table(options.table);
    if (name.name().contains("@")) {
      throw Failure.usage(
          "A name with @ is read-only", "Choose the branch to import on with --ref.");
    }
    Set<Flag> flags = new HashSet<>(ownFlags);
    if (options.dryRun) {
      flags.add(Flag.DRY_RUN);
    }
    if (options.skipUnreadable) {
      flags.add(Flag.SKIP_UNREADABLE);
    }
    var request = new ImportRequest(types, options.zone(), flags);
    IcebergSession.run(context, options.storage, session -> run(session, name, reader, request));
  }

  private void run(
      IcebergSession session,
      TableIdentifier name,
      Function<SourceFolder, SourceTable> reader,
      ImportRequest request) {
    String table = Identifiers.text(name);
    String branch = session.branch();
    RESTCatalog catalog =
        session.writer(
            requireNonNullElse(
                options.message.text(), "Import %s from %s".formatted(table, options.folder)));
    // The catalog lends access only to tables, so the source is read with the user's own keys.
    try (SourceFolder folder = SourceFolder.open(options.folder, catalog.properties())) {
      checkAllowed(catalog, name, folder.location());
      context.output().progress("Listing ", folder.location());
      SourceTable source = reader.apply(folder);
      ImportResult result =
          FolderImport.run(catalog, name, source, request, new ProgressLine(context.output()));
      Long snapshot = result.snapshotId();
      String commit =
          snapshot == null
              ? null
              : SnapshotCommits.find(context.client(), branch, table, snapshot.toString());
      FolderReport.of(table, branch, commit, source, request, result).print(context.output());
    } catch (RefusedFilesException e) {
      throw failure(e);
    }
  }

  /** The server says so of a table that is staged in the folder. Staging stores nothing. */
  private static void checkAllowed(Catalog catalog, TableIdentifier name, String folder) {
    if (catalog.tableExists(name)) {
      return;
    }
    try {
      catalog.buildTable(name, new Schema()).withLocation(folder).createTransaction();
    } catch (BadRequestException | ForbiddenException e) {
      if (!String.valueOf(e.getMessage()).contains("--allow-location")) {
        throw e;
      }
      throw new Failure(
          "LOCATION_REFUSED",
          "The server may not read %s: it is outside the warehouse and the --allow-location roots"
              .formatted(folder),
          "Start the server with --allow-location and a folder that holds this one.");
    }
  }

  private Failure failure(RefusedFilesException refused) {
    List<String> faults =
        refused.faults().stream().map(fault -> fault.key() + ": " + fault.reason()).toList();
    if (context.output().isJson()) {
      return new Failure(
          "INVALID_DATA",
          faults.stream().collect(Collectors.joining("\n", refused.getMessage() + "\n", "")),
          refused.hint());
    }
    List<Line> lines = new ArrayList<>();
    faults.stream().limit(FolderReport.MAX_LINES).forEach(fault -> lines.add(Line.of("  ", fault)));
    if (faults.size() > FolderReport.MAX_LINES) {
      lines.add(Line.of("  --json shows ", faults.size() - FolderReport.MAX_LINES, " more"));
    }
    lines.add(Line.of(Style.HINT.of("hint:"), " ", refused.hint()));
    return new Failure(ApiError.of("INVALID_DATA", refused.getMessage(), refused.hint()), lines);
  }

  /** Shows on a terminal how far an import is, a few times a second. */
  private static final class ProgressLine implements FolderImport.Progress {
    private static final long INTERVAL_NANOS = Duration.ofMillis(200).toNanos();

    private final Output output;
    private long shownAt = System.nanoTime() - INTERVAL_NANOS;

    ProgressLine(Output output) {
      this.output = output;
    }

    @Override
    public synchronized void footersRead(int done, int total) {
      long now = System.nanoTime();
      if (now - shownAt >= INTERVAL_NANOS) {
        shownAt = now;
        output.progress("Reading footers: ", Words.number(done), " of ", Words.number(total));
      }
    }

    @Override
    public void committing() {
      output.progress("Committing");
    }
  }
}
