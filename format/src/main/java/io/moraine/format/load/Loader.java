package io.moraine.format.load;

import io.moraine.format.input.Origin;
import io.moraine.format.input.SampleMisled;
import io.moraine.format.input.Source;
import io.moraine.format.input.Sources;
import io.moraine.format.load.Progress.Stage;
import io.moraine.format.load.SchemaFit.Addition;
import io.moraine.format.rows.DataException;
import io.moraine.format.spill.ScratchFolder;
import io.moraine.format.value.Spelling;
import io.moraine.format.write.NewFiles;
import io.moraine.format.write.TableWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Type;

/**
 * One load. Types are chosen from the start of each text file, and checked against every value as
 * it is written. If a later one says otherwise, all files are surveyed whole and written again, so
 * the result is always that of a look at every row.
 */
public final class Loader {
  private static final int SAMPLE_ROWS = 20_000;
  private static final int MIN_SAMPLE_ROWS_PER_FILE = 1000;

  private final Destination destination;
  private final LoadRequest request;
  private final ScratchFolder scratch;
  private final Budget budget;
  private final Progress progress;
  private long totalBytes;
  private long bytes;
  private long rows;

  /**
   * What a load may take.
   *
   * @param memoryBytes for rows that wait to be sorted, and as much for a row group
   * @param sampleRows those that types are first chosen from
   */
  public record Budget(long memoryBytes, int sampleRows) {
    public static Budget ofThisProcess() {
      return new Budget(Runtime.getRuntime().maxMemory() / 5, SAMPLE_ROWS);
    }
  }

  /** All that was decided from the surveys. */
  private record Plan(List<Addition> additions, List<List<Spelling>> spellings) {}

  public Loader(
      Catalog catalog,
      TableIdentifier table,
      LoadRequest request,
      ScratchFolder scratch,
      Budget budget,
      Progress progress) {
    this.destination = new Destination(catalog, table, request);
    this.request = request;
    this.scratch = scratch;
    this.budget = budget;
    this.progress = progress;
  }

  /**
   * Commits all rows or none. Throws {@link DataException} for what is wrong with the files, and
   * {@link CommitFailedException} if it lost a race.
   */
  public LoadResult load(List<Origin> origins) {
    totalBytes = Math.max(1, origins.stream().mapToLong(Origin::bytes).sum());
    List<Source> sources =
        origins.stream()
            .filter(
                origin ->
                    request.whenEmpty() == LoadRequest.WhenEmpty.REFUSE || !Sources.isEmpty(origin))
            .map(origin -> Sources.open(origin, request.reading(), scratch))
            .toList();
    int perFile =
        Math.max(
            budget.sampleRows / Math.max(1, sources.size()),
            Math.min(budget.sampleRows, MIN_SAMPLE_ROWS_PER_FILE));
    bytes = 0;
    List<Surveyed> sampled = sources.stream().map(source -> survey(source, perFile)).toList();
    if (sampled.stream().allMatch(file -> file.survey().isComplete())) {
      return new Attempt(sampled).run();
    }
    Attempt first = null;
    DataException failure = null;
    try {
      first = new Attempt(sampled);
      return first.run();
    } catch (DataException e) {
      if (first != null && first.isCommitting) {
        throw e;
      }
      failure = e;
    } catch (SampleMisled e) {
      // The second attempt knows better.
    }
    bytes = 0;
    Attempt second =
        new Attempt(
            sampled.stream()
                .map(
                    file ->
                        file.survey().isComplete() ? file : survey(file.source(), Long.MAX_VALUE))
                .toList());
    if (failure != null && first != null && !first.isWritten && second.plan.equals(first.plan)) {
      throw failure;
    }
    return second.run();
  }

  private Surveyed survey(Source source, long maxRows) {
    return Surveyed.of(source, maxRows, count -> advance(Stage.SURVEYING, count));
  }

  private void advance(Stage stage, long moreBytes) {
    bytes += moreBytes;
    progress.update(stage, Math.min(1, (double) bytes / totalBytes), rows);
  }

  private final class Attempt {
    private final List<Surveyed> files;
    private final Transaction transaction;
    private final Plan plan;
    private boolean isWritten;
    private boolean isCommitting;

    Attempt(List<Surveyed> files) {
      this.files = files;
      List<Addition> additions = fit().additions();
      transaction = destination.begin(additions);
      plan = new Plan(additions, spellings());
    }

    LoadResult run() {
      Table table = transaction.table();
      try (NewFiles names = new NewFiles(table)) {
        List<DataFile> written;
        SchemaFit fit;
        try (TableWriter writer = new TableWriter(table, names, scratch, budget.memoryBytes)) {
          write(writer);
          isWritten = true;
          fit = fit();
          if (!new Plan(fit.additions(), spellings()).equals(plan)) {
            throw new SampleMisled();
          }
          written =
              writer.finish(
                  done ->
                      progress.update(
                          Stage.WRITING_SORTED, (double) done / Math.max(1, rows), done));
        }
        isCommitting = true;
        checkRows();
        progress.update(Stage.COMMITTING, 1, rows);
        Snapshot snapshot =
            new LoadCommit(destination, request.mode(), plan.additions, written)
                .run(transaction, names);
        return new LoadResult(
            destination.start().isEmpty(), snapshot, rows, written, newColumns(), notes(fit));
      }
    }

    private void write(TableWriter writer) {
      bytes = 0;
      rows = 0;
      for (Surveyed file : files) {
        SourceRows source = rowsOf(file);
        long before = rows;
        source.read(
            file.source(),
            writer,
            count -> {
              rows = before + source.count();
              advance(Stage.LOADING, count);
            });
        rows = before + source.count();
      }
    }

    private void checkRows() {
      if (rows == 0 && request.whenEmpty() == LoadRequest.WhenEmpty.REFUSE) {
        throw new DataException(
            files.size() == 1
                ? files.get(0).source().origin().name() + " has no rows"
                : "The files have no rows",
            "If that is right, load them with --allow-empty.");
      }
    }

    private SchemaFit fit() {
      return new SchemaFit(
          destination.schema(),
          files.stream().map(file -> file.seen(request.reading())).toList(),
          request);
    }

    private SourceRows rowsOf(Surveyed file) {
      return new SourceRows(file, transaction.table().schema(), request);
    }

    private List<List<Spelling>> spellings() {
      return files.stream().map(file -> rowsOf(file).spellings()).toList();
    }

    private Map<String, Type> newColumns() {
      Map<String, Type> columns = new LinkedHashMap<>();
      plan.additions.forEach(
          added -> columns.put(Inference.pathOf(added.parent(), added.name()), added.type()));
      return columns;
    }

    private List<String> notes(SchemaFit fit) {
      return Stream.concat(
              files.stream().flatMap(file -> file.source().notes().stream()), fit.notes().stream())
          .toList();
    }
  }
}
