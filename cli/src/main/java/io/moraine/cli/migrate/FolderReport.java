package io.moraine.cli.migrate;

import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.format.folder.ImportRequest;
import io.moraine.format.folder.ImportResult;
import io.moraine.format.folder.SourceTable;
import io.moraine.format.load.TypeNames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of importing a folder, and what {@code --json} prints.
 *
 * @param sourceVersion a Delta table's
 * @param changed false if the table was up to date
 * @param newColumns names and types
 * @param changedColumns what each has become, by its earlier name
 */
record FolderReport(
    String table,
    String branch,
    String source,
    @Nullable Long sourceVersion,
    boolean dryRun,
    boolean created,
    boolean changed,
    @Nullable String commit,
    long files,
    long bytes,
    long rows,
    long filesRemoved,
    long rowsRemoved,
    Map<String, String> newColumns,
    Map<String, String> changedColumns,
    List<String> partitionedBy,
    List<Skipped> skipped,
    List<String> warnings) {

  static final int MAX_LINES = 20;

  record Skipped(String file, String reason) {}

  static FolderReport of(
      String table,
      String branch,
      @Nullable String commit,
      SourceTable source,
      ImportRequest request,
      ImportResult result) {
    ImportResult.Counts counts = result.counts();
    SourceTable.Log log = source.log();
    return new FolderReport(
        table,
        branch,
        source.folder().location(),
        log == null ? null : log.version(),
        request.flags().contains(ImportRequest.Flag.DRY_RUN),
        result.isNewTable(),
        result.hasChanges(),
        commit,
        counts.filesAdded(),
        counts.bytesAdded(),
        counts.rowsAdded(),
        counts.filesRemoved(),
        counts.rowsRemoved(),
        added(result.before(), result.after()),
        changed(result.before(), result.after()),
        result.partitionColumns(),
        result.skipped().stream().map(fault -> new Skipped(fault.key(), fault.reason())).toList(),
        result.warnings());
  }

  private static Map<String, String> added(Schema before, Schema after) {
    Map<String, String> columns = new LinkedHashMap<>();
    after.columns().stream()
        .filter(column -> before.findField(column.fieldId()) == null)
        .forEach(column -> columns.put(column.name(), TypeNames.of(column.type())));
    return columns;
  }

  private static Map<String, String> changed(Schema before, Schema after) {
    Map<String, String> columns = new LinkedHashMap<>();
    for (Types.NestedField old : before.columns()) {
      Types.NestedField now = after.findField(old.fieldId());
      if (now == null) {
        columns.put(old.name(), "dropped");
      } else if (!now.name().equals(old.name()) || !now.type().equals(old.type())) {
        columns.put(
            old.name(),
            (now.name().equals(old.name()) ? "" : now.name() + " ") + TypeNames.of(now.type()));
      }
    }
    return columns;
  }

  void print(Output output) {
    output.result(
        this,
        () -> {
          List<String> all = new ArrayList<>(warnings);
          skipped.forEach(file -> all.add("Skipped " + file.file + ": " + file.reason));
          all.stream().limit(MAX_LINES).forEach(output::warning);
          if (all.size() > MAX_LINES) {
            output.warning("--json shows ", all.size() - MAX_LINES, " more");
          }
          if (changed) {
            printColumns(output);
            printFiles(output);
            if (created && !dryRun) {
              output.hint(
                  "The table reads the source's files. Turn off whatever deletes or overwrites"
                      + " them.");
            }
          } else {
            output.line(table, " on ", Style.BRANCH.of(branch), " is up to date");
          }
        });
  }

  private void printColumns(Output output) {
    if (newColumns.isEmpty() && changedColumns.isEmpty()) {
      return;
    }
    output.line(
        created ? (dryRun ? "Would create " : "Created ") : (dryRun ? "Would alter " : "Altered "),
        table,
        created && !partitionedBy.isEmpty()
            ? ", partitioned by " + String.join(", ", partitionedBy)
            : "");
    Grid columns = new Grid().indented(2);
    changedColumns.forEach((name, now) -> columns.row(name, "is now " + now));
    newColumns.forEach(columns::row);
    output.lines(columns.lines());
  }

  private void printFiles(Output output) {
    output.line(
        dryRun ? "Would import " : "Imported ",
        Words.count(rows, "row"),
        sourceVersion == null ? "" : " of version " + sourceVersion,
        " into ",
        table,
        " on ",
        Style.BRANCH.of(branch),
        " (",
        Words.count(files, "file"),
        ", ",
        Words.bytes(bytes),
        ")",
        rowsRemoved == 0
            ? ""
            : ", and " + (dryRun ? "remove " : "removed ") + Words.count(rowsRemoved, "row"),
        commit == null ? "" : Line.of(": ", Words.commit(commit)));
  }
}
