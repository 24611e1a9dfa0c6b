package io.moraine.format.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.stats.CacheStats;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.Warehouse;
import io.moraine.format.storage.WarehouseException;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.jspecify.annotations.Nullable;

/** Reads and writes metadata files. They never change, so they are cached by location. */
public final class MetadataFiles {
  private static final int MAX_FILE_BYTES = 256 << 20;

  private static final int MAX_STRING_CHARS =
      JsonUtil.factory().streamReadConstraints().getMaxStringLength();

  /** The JSON itself, and the objects parsed from it. */
  private static final int HEAP_BYTES_PER_JSON_BYTE = 5;

  private static final Pattern NUMBERED_FILE = Pattern.compile("/(\\d{1,9})-[^/]*$");

  /** Parsing takes over ten times a file's size, so files past this size wait for their turn. */
  private static final int LARGE_FILE_BYTES = 256 << 10;

  private final Semaphore largeReads = new Semaphore(2, true);

  /** Of all who miss one file at a time, one reads it. */
  private final Object[] readLocks = Stream.generate(Object::new).limit(1024).toArray();

  private final Warehouse warehouse;
  private final Cache<String, MetadataFile<TableMetadata>> tables;
  private final Cache<String, MetadataFile<ViewMetadata>> views;

  public MetadataFiles(Warehouse warehouse, long cacheBytes) {
    this.warehouse = warehouse;
    tables = newCache(cacheBytes - cacheBytes / 16);
    views = newCache(cacheBytes / 16);
  }

  private static <M> Cache<String, MetadataFile<M>> newCache(long bytes) {
    return Caffeine.newBuilder()
        .maximumWeight(bytes)
        .weigher(
            (String location, MetadataFile<M> file) ->
                HEAP_BYTES_PER_JSON_BYTE * file.json().length)
        .executor(Runnable::run)
        .recordStats()
        .build();
  }

  public CacheStats cacheStats() {
    return tables.stats().plus(views.stats());
  }

  public MetadataFile<TableMetadata> table(String location) {
    return cached(tables, location, this::readTable);
  }

  public MetadataFile<ViewMetadata> view(String location) {
    return cached(views, location, this::readView);
  }

  /** Reads past the cache, for a file that the catalog did not write and that may have changed. */
  public MetadataFile<TableMetadata> readTable(String location) {
    return read(
        location, json -> TableMetadataParser.fromJson(location, json), MetadataJson::toBytes);
  }

  public MetadataFile<ViewMetadata> readView(String location) {
    return read(
        location,
        json -> ViewMetadataParser.fromJson(location, json),
        view -> ViewMetadataParser.toJson(view).getBytes(UTF_8));
  }

  /** Writes a table's next file into its metadata folder, durably. */
  public MetadataFile<TableMetadata> write(TableMetadata table) {
    return writeInto(folderOf(table), table);
  }

  public static String folderOf(TableMetadata table) {
    return table.property(
        TableProperties.WRITE_METADATA_LOCATION, Locations.child(table.location(), "metadata"));
  }

  public MetadataFile<TableMetadata> writeInto(String folder, TableMetadata table) {
    List<TableMetadata.MetadataLogEntry> log = table.previousFiles();
    String previous = log.isEmpty() ? null : log.get(log.size() - 1).file();
    String location = newLocation(folder, previous, table.properties());
    byte[] json = InvalidMetadataException.blamingInput(() -> MetadataJson.toBytes(table));
    var file =
        new MetadataFile<>(
            location,
            InvalidMetadataException.blamingInput(() -> asRead(table, location, json)),
            json);
    store(file, tables);
    if (previous != null) {
      // Otherwise a busy table's dead versions would push live tables out of the cache.
      tables.invalidate(previous);
    }
    return file;
  }

  public MetadataFile<ViewMetadata> write(ViewMetadata view, @Nullable String previous) {
    String folder =
        view.properties()
            .getOrDefault(
                TableProperties.WRITE_METADATA_LOCATION,
                Locations.child(view.location(), "metadata"));
    String location = newLocation(folder, previous, view.properties());
    String json = InvalidMetadataException.blamingInput(() -> ViewMetadataParser.toJson(view));
    var file =
        new MetadataFile<>(
            location,
            InvalidMetadataException.blamingInput(
                () -> ViewMetadataParser.fromJson(location, json)),
            json.getBytes(UTF_8));
    store(file, views);
    return file;
  }

  /**
   * Removes files that this server wrote and that no commit refers to. It gives up at the first
   * failure: while storage is down, each file would keep the caller, and its locks, waiting anew.
   */
  public void discard(Collection<String> locations) {
    tables.invalidateAll(locations);
    views.invalidateAll(locations);
    try {
      locations.forEach(warehouse.io()::deleteFile);
    } catch (RuntimeException e) {
      // A stray file does no harm, and the caller has a better error to report.
      System.getLogger(MetadataFiles.class.getName())
          .log(System.Logger.Level.DEBUG, "Left unused files behind", e);
    }
  }

  /**
   * The metadata as a reader of its file will find it. Parsing proves that the file can be read; it
   * is skipped for plain appends, where it would cost the most and can fail only on a string that
   * is longer than the parser takes.
   */
  private static TableMetadata asRead(TableMetadata table, String location, byte[] json) {
    boolean onlyAddsSnapshots =
        !table.changes().isEmpty()
            && table.formatVersion() > 1
            && table.changes().stream()
                .allMatch(
                    change ->
                        change instanceof MetadataUpdate.AddSnapshot
                            || change instanceof MetadataUpdate.SetSnapshotRef);
    return onlyAddsSnapshots && json.length <= MAX_STRING_CHARS
        ? TableMetadata.buildFrom(table).withMetadataLocation(location).discardChanges().build()
        : TableMetadataParser.fromJson(location, new String(json, UTF_8));
  }

  private String newLocation(
      String folder, @Nullable String previous, Map<String, String> properties) {
    warehouse.checkChosenFolder(folder);
    Matcher numbered = NUMBERED_FILE.matcher(requireNonNullElse(previous, ""));
    int number = numbered.find() ? Integer.parseInt(numbered.group(1)) + 1 : 0;
    String codec = properties.getOrDefault(TableProperties.METADATA_COMPRESSION, "none");
    String extension =
        InvalidMetadataException.blamingInput(() -> TableMetadataParser.getFileExtension(codec));
    String digits = Integer.toString(number);
    return Locations.child(
        folder,
        "0".repeat(Math.max(0, 5 - digits.length()))
            + digits
            + "-"
            + UUID.randomUUID()
            + extension);
  }

  private <M> void store(MetadataFile<M> file, Cache<String, MetadataFile<M>> cache) {
    String location = file.location();
    if (file.json().length > MAX_FILE_BYTES) {
      throw new InvalidMetadataException("The metadata would pass 256 MiB; expire snapshots first");
    }
    OutputFile output = warehouse.io().newOutputFile(location);
    // The name is new, so create() would only add a request to see that it is.
    try (OutputStream raw = output.createOrOverwrite();
        OutputStream out = isGzip(location) ? new GZIPOutputStream(raw) : raw) {
      out.write(file.json());
    } catch (IOException | RuntimeException e) {
      if (Locations.isLocal(location)) {
        discard(List.of(location));
      }
      throw new WarehouseException("write", location, e);
    }
    cache.put(location, file);
  }

  private <M> MetadataFile<M> cached(
      Cache<String, MetadataFile<M>> cache,
      String location,
      Function<String, MetadataFile<M>> reader) {
    MetadataFile<M> file = cache.getIfPresent(location);
    // On local disk it costs next to nothing to notice that a file has been removed.
    if (file == null || (Locations.isLocal(location) && !Locations.isLocalFile(location))) {
      synchronized (readLocks[Math.floorMod(location.hashCode(), readLocks.length)]) {
        file = file == null ? cache.asMap().get(location) : null;
        if (file == null) {
          file = reader.apply(location);
          cache.put(location, file);
        }
      }
    }
    return file;
  }

  private <M> MetadataFile<M> read(
      String location, Function<JsonNode, M> parser, Function<M, byte[]> writer) {
    InputFile input = warehouse.io().newInputFile(location);
    boolean isLarge = false;
    try {
      byte[] bytes;
      try (InputStream raw = input.newStream();
          InputStream in = isGzip(location) ? new GZIPInputStream(raw) : raw) {
        bytes = in.readNBytes(LARGE_FILE_BYTES);
        if (bytes.length == LARGE_FILE_BYTES) {
          largeReads.acquireUninterruptibly();
          isLarge = true;
          bytes =
              new SequenceInputStream(new ByteArrayInputStream(bytes), in)
                  .readNBytes(MAX_FILE_BYTES);
        }
      } catch (ZipException | EOFException e) {
        throw new DamagedFileException(location, "it is not whole gzip data");
      } catch (IOException | RuntimeException e) {
        throw new WarehouseException("read", location, e);
      }
      return parse(location, bytes, parser, writer);
    } finally {
      if (isLarge) {
        largeReads.release();
      }
    }
  }

  private static <M> MetadataFile<M> parse(
      String location, byte[] bytes, Function<JsonNode, M> parser, Function<M, byte[]> writer) {
    try {
      M metadata = parser.apply(JsonUtil.mapper().readTree(bytes));
      return new MetadataFile<>(location, metadata, writer.apply(metadata));
    } catch (IOException e) {
      // The parser's message would quote the file, which need not be the caller's to read.
      throw new DamagedFileException(location, "it is not JSON, or is over 256 MiB");
    } catch (RuntimeException e) {
      throw new DamagedFileException(
          location,
          String.valueOf(e.getMessage())
              .lines()
              .findFirst()
              .orElse("")
              .replaceFirst(": [\\[{\"].*", ""));
    }
  }

  private static boolean isGzip(String location) {
    return location.endsWith(".gz.metadata.json") || location.endsWith(".metadata.json.gz");
  }
}
