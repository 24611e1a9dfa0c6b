package io.moraine.cli.load;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.iceberg.IcebergSession;
import io.moraine.cli.iceberg.Identifiers;
import io.moraine.cli.iceberg.SnapshotCommits;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.format.input.Origins;
import io.moraine.format.load.LoadRequest;
import io.moraine.format.load.LoadResult;
import io.moraine.format.load.Loader;
import io.moraine.format.load.TypeNames;
import io.moraine.format.spill.ScratchFolder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.jspecify.annotations.Nullable;

/** One run of {@code moraine load}. */
final class Loading {
  private static final int MAX_WARNINGS = 20;

  private final LoadCommand command;
  private final Context context;
  private final List<String> warnings = new ArrayList<>();

  /**
   * What {@code --json} prints.
   *
   * @param newColumns names and types
   */
  record Report(
      String table,
      String branch,
      @Nullable String commit,
      String snapshotId,
      String mode,
      boolean created,
      long rows,
      long rowsRemoved,
      int files,
      long bytes,
      Map<String, String> newColumns,
      List<String> warnings) {}

  Loading(LoadCommand command, Context context) {
    this.command = command;
    this.context = context;
  }

  void run() {
    LoadRequest request = LoadRequests.of(command);
    TableIdentifier name = Identifiers.table(command.table);
    if (name.name().contains("@")) {
      throw Failure.usage("A name with @ is read-only", "Choose the branch to load on with --ref.");
    }
    IcebergSession.run(
        context,
        command.storage,
        session -> {
          String branch = session.branch();
          RESTCatalog catalog = session.writer(command.message.text());
          try (ScratchFolder scratch = new ScratchFolder()) {
            var loader =
                new Loader(
                    catalog,
                    name,
                    request,
                    scratch,
                    Loader.Budget.ofThisProcess(),
                    new ProgressLine(context.output()));
            LoadResult result =
                loader.load(Origins.of(command.files, System.in, scratch, warnings::add));
            print(report(Identifiers.text(name), branch, request.mode(), result));
          }
        });
  }

  private Report report(String table, String branch, LoadRequest.Mode mode, LoadResult result) {
    warnings.addAll(result.notes());
    Map<String, String> columns = new LinkedHashMap<>();
    result.newColumns().forEach((column, type) -> columns.put(column, TypeNames.of(type)));
    String snapshot = Long.toString(result.snapshot().snapshotId());
    return new Report(
        table,
        branch,
        SnapshotCommits.find(context.client(), branch, table, snapshot),
        snapshot,
        Words.constant(mode),
        result.isNewTable(),
        result.rows(),
        Long.parseLong(
            result.snapshot().summary().getOrDefault(SnapshotSummary.DELETED_RECORDS_PROP, "0")),
        result.files().size(),
        result.files().stream().mapToLong(DataFile::fileSizeInBytes).sum(),
        columns,
        warnings);
  }

  private void print(Report report) {
    Output output = context.output();
    output.result(
        report,
        () -> {
          warnings.stream().limit(MAX_WARNINGS).forEach(output::warning);
          if (warnings.size() > MAX_WARNINGS) {
            output.warning("--json shows ", warnings.size() - MAX_WARNINGS, " more");
          }
          if (!report.newColumns.isEmpty()) {
            output.line(report.created ? "Created " : "Added to ", report.table);
            Grid columns = new Grid().indented(2);
            report.newColumns.forEach(columns::row);
            output.lines(columns.lines());
          }
          output.line(
              "Loaded ",
              Words.count(report.rows, "row"),
              report.rowsRemoved == 0 ? "" : " in place of " + Words.number(report.rowsRemoved),
              " into ",
              report.table,
              " on ",
              Style.BRANCH.of(report.branch),
              " (",
              Words.count(report.files, "file"),
              ", ",
              Words.bytes(report.bytes),
              ")",
              report.commit == null ? "" : Line.of(": ", Words.commit(report.commit)));
        });
  }
}
