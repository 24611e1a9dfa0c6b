package io.moraine.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/** A table with real manifests whose data files need not exist. A merge never opens those. */
public final class SyntheticTable {
  public static final int ROWS_PER_FILE = 1000;

  private static final int COLUMNS = 10;
  private static final int FILES_PER_DAY = 100;
  private static final Schema SCHEMA =
      new Schema(
          IntStream.rangeClosed(1, COLUMNS)
              .mapToObj(
                  id ->
                      Types.NestedField.optional(
                          id, id == 1 ? "day" : "c" + id, Types.LongType.get()))
              .toList());

  private final Table table;
  private final Consumer<String> onFile;

  public SyntheticTable(RESTCatalog catalog, TableIdentifier name) {
    this(catalog, name, location -> {});
  }

  /** {@code onFile} is given each data file's location before that is committed. */
  public SyntheticTable(RESTCatalog catalog, TableIdentifier name, Consumer<String> onFile) {
    this.onFile = onFile;
    table = catalog.loadTable(name);
  }

  /** Creates a table and fills it day after day, in appends of up to 1,000 files. */
  public static void create(RESTCatalog catalog, TableIdentifier name, int files) {
    create(catalog, name, files, location -> {});
  }

  public static void create(
      RESTCatalog catalog, TableIdentifier name, int files, Consumer<String> onFile) {
    catalog.createTable(
        name,
        SCHEMA,
        PartitionSpec.builderFor(SCHEMA).identity("day").build(),
        Map.of(TableProperties.COMMIT_NUM_RETRIES, "20"));
    SyntheticTable created = new SyntheticTable(catalog, name, onFile);
    for (int first = 0; first < files; first += 1000) {
      AppendFiles append = created.table.newAppend();
      IntStream.range(first, Math.min(files, first + 1000))
          .forEach(index -> append.appendFile(created.file(index / FILES_PER_DAY)));
      append.commit();
    }
  }

  /** Appends one file to the first day, merging manifests now and then as Spark does. */
  public DataFile append() {
    DataFile file = file(0);
    table.newAppend().appendFile(file).commit();
    return file;
  }

  /** Appends as a streaming writer does, which merges no manifests. */
  public DataFile stream() {
    DataFile file = file(0);
    table.newFastAppend().appendFile(file).commit();
    return file;
  }

  public void delete(DataFile file) {
    table.newDelete().deleteFile(file).commit();
  }

  public static void createEmptyFile(String location) {
    Path file = Path.of(location.replaceFirst("^file:/+", "/"));
    try {
      Files.createDirectories(requireNonNull(file.getParent()));
      Files.createFile(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private DataFile file(long day) {
    Map<Integer, Long> rows = new HashMap<>();
    Map<Integer, Long> nulls = new HashMap<>();
    Map<Integer, ByteBuffer> bounds = new HashMap<>();
    for (int id = 1; id <= COLUMNS; id++) {
      rows.put(id, (long) ROWS_PER_FILE);
      nulls.put(id, 0L);
      bounds.put(
          id,
          Conversions.toByteBuffer(
              Types.LongType.get(),
              id == 1 ? day : ThreadLocalRandom.current().nextLong(1_000_000)));
    }
    String location =
        "%s/data/day=%d/%s.parquet".formatted(table.location(), day, UUID.randomUUID());
    onFile.accept(location);
    return DataFiles.builder(table.spec())
        .withPath(location)
        .withPartitionPath("day=" + day)
        .withFileSizeInBytes(1 << 20)
        .withMetrics(new Metrics((long) ROWS_PER_FILE, rows, rows, nulls, null, bounds, bounds))
        .build();
  }
}
