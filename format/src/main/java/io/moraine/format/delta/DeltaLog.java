package io.moraine.format.delta;

import static java.util.Objects.requireNonNullElse;

import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import io.delta.kernel.types.StructField;
import io.delta.kernel.utils.CloseableIterator;
import io.moraine.format.folder.Fault;
import io.moraine.format.folder.SourceFile;
import io.moraine.format.folder.SourceFolder;
import io.moraine.format.folder.SourceTable;
import io.moraine.format.folder.SourceTable.Match;
import io.moraine.format.rows.DataException;
import io.moraine.format.storage.LocationRefusedException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;

/** The latest version of a Delta Lake table: its columns, and the files that hold its rows. */
public final class DeltaLog {
  static final String COPY = "Copy its rows with an engine that reads both formats.";

  private final SourceFolder folder;
  private final LogEngine engine;
  private final List<SourceFile> files = new ArrayList<>();
  private final List<Fault> faults = new ArrayList<>();
  private final Set<String> keys = new HashSet<>();

  private DeltaLog(SourceFolder folder) {
    this.folder = folder;
    this.engine = new LogEngine(new KernelFiles(folder));
  }

  /** Opens no data file. Throws {@link DataException} for a table that cannot be imported. */
  public static SourceTable read(SourceFolder folder) {
    var log = new DeltaLog(folder);
    try {
      return log.latest();
    } catch (DataException e) {
      throw e;
    } catch (TableNotFoundException e) {
      throw new DataException(
          "There is no Delta table in %s: it has no commit in _delta_log"
              .formatted(folder.location()),
          "For plain Parquet files, use `moraine import parquet`.");
    } catch (IOException | RuntimeException e) {
      // A damaged log surfaces as exceptions of any type.
      Throwable root = e;
      while (root.getCause() != null && !(root instanceof SdkException)) {
        root = root.getCause();
      }
      if (root instanceof SdkException storage) {
        throw storage;
      }
      throw new DataException(
          "Cannot read the Delta table in %s: %s%s"
              .formatted(
                  folder.location(),
                  log.engine.fileOf(e).map(key -> key + ": ").orElse(""),
                  reasonOf(root).replace(KernelFiles.ROOT, folder.location())));
    }
  }

  private static String reasonOf(Throwable failure) {
    String message = requireNonNullElse(failure.getMessage(), failure.toString());
    return failure instanceof ClassCastException && message.contains("ObjectNode")
        ? "a commit has a line that is blank, or no JSON object"
        : message.lines().findFirst().orElse("");
  }

  private SourceTable latest() throws IOException {
    Snapshot snapshot = TableManager.loadSnapshot(KernelFiles.ROOT).build(engine);
    List<String> warnings = DeltaFeatures.check(snapshot);
    String mode =
        snapshot
            .getTableProperties()
            .getOrDefault("delta.columnMapping.mode", "none")
            .toLowerCase(Locale.ROOT);
    var columns = new DeltaColumns(!mode.equals("none"));
    var log =
        new SourceTable.Log(
            "delta",
            snapshot.getMetadata().getId(),
            snapshot.getVersion(),
            columns.of(snapshot.getSchema()),
            mode.equals("id") ? Match.BY_ID : Match.BY_NAME);
    List<String> partitionColumns =
        snapshot.getPartitionColumnNames().stream()
            .map(name -> columns.storedName(fieldNamed(snapshot, name)))
            .toList();
    try (CloseableIterator<FilteredColumnarBatch> batches =
        snapshot.getScanBuilder().build().getScanFiles(engine)) {
      while (batches.hasNext()) {
        try (CloseableIterator<Row> rows = batches.next().getRows()) {
          rows.forEachRemaining(row -> add(row, partitionColumns));
        }
      }
    }
    files.sort(Comparator.comparing(SourceFile::key));
    return new SourceTable(folder, partitionColumns, files, faults, warnings, log);
  }

  private static StructField fieldNamed(Snapshot snapshot, String name) {
    return snapshot.getSchema().fields().stream()
        .filter(field -> field.getName().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("its schema lacks the partition " + name));
  }

  private void add(Row row, List<String> partitionColumns) {
    Row add = row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL);
    String path = add.getString(add.getSchema().indexOf("path"));
    String key;
    try {
      key = keyOf(path);
    } catch (DataException e) {
      faults.add(new Fault(path, e.getMessage()));
      return;
    }
    if (!keys.add(key)) {
      throw new IllegalStateException("its log lists the file %s twice".formatted(key));
    }
    Map<String, String> texts = InternalScanFileUtils.getPartitionValues(row);
    List<@Nullable String> partition = new ArrayList<>();
    for (String column : partitionColumns) {
      String text =
          texts.entrySet().stream()
              .filter(entry -> entry.getKey().equalsIgnoreCase(column) && entry.getValue() != null)
              .map(Map.Entry::getValue)
              .findFirst()
              .orElse("");
      partition.add(text.isEmpty() ? null : text);
    }
    files.add(
        new SourceFile(
            key,
            add.getLong(add.getSchema().indexOf("size")),
            add.getLong(add.getSchema().indexOf("modificationTime")),
            partition,
            deleted(InternalScanFileUtils.getDeletionVectorDescriptorFromRow(row))));
  }

  /** The log has URIs, so a folder named {@code a%2Fb} is {@code a%252Fb} there. */
  private String keyOf(String path) {
    try {
      var uri = new URI(path);
      if (uri.getPath() == null || uri.getRawQuery() != null || uri.getRawFragment() != null) {
        throw new URISyntaxException(path, "It is more than a path");
      }
      String location =
          uri.getAuthority() != null
              ? uri.getScheme() + "://" + uri.getAuthority() + uri.getPath()
              : uri.getPath().startsWith("/") ? uri.getPath() : folder.locationOf(uri.getPath());
      return folder.keyOf(location).orElseThrow(DeltaLog::outside);
    } catch (URISyntaxException e) {
      throw new DataException("its path in the log is not a valid URI");
    } catch (LocationRefusedException e) {
      throw outside();
    }
  }

  private static DataException outside() {
    return new DataException("it lies outside the table's folder, as those of a shallow clone do");
  }

  private SourceFile.@Nullable Deleted deleted(@Nullable DeletionVectorDescriptor vector) {
    return vector == null || vector.getCardinality() == 0
        ? null
        : new SourceFile.Deleted(
            vector.getUniqueId(),
            vector.getCardinality(),
            () ->
                DeletionVectorUtils.loadNewDvAndBitmap(engine, KernelFiles.ROOT, vector)
                    ._2
                    .toArray());
  }
}
