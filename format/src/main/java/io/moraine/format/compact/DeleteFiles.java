package io.moraine.format.compact;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.moraine.format.rows.DataException;
import io.moraine.format.scan.RowReader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MoraineDeleteIndex;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Some delete files, numbered, and which of them reach a data file. Thread-safe. */
final class DeleteFiles {
  private static final int MAX_CACHED_PATHS = 100_000;

  private final List<DeleteFile> files;
  private final Map<Listing, Integer> numbers = new HashMap<>();
  private final Map<String, DeleteFile> vectors = new HashMap<>();
  private final Set<Integer> comparedColumns = new HashSet<>();
  private final MoraineDeleteIndex index;
  private final RowReader reader;
  private final Cache<String, Set<String>> namedPaths =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CACHED_PATHS)
          .weigher((String location, Set<String> paths) -> paths.size())
          .build();

  DeleteFiles(TableMetadata table, FileIO io, List<DeleteFile> files) {
    this.files = files;
    reader = new RowReader(io, table);
    for (int number = 0; number < files.size(); number++) {
      DeleteFile file = files.get(number);
      numbers.putIfAbsent(Listing.of(file), number);
      if (file.content() == FileContent.EQUALITY_DELETES) {
        comparedColumns.addAll(file.equalityFieldIds());
      } else if (ContentFileUtil.isDV(file)
          && vectors.put(file.referencedDataFile(), file) != null) {
        throw new DataException(
            "The table is damaged: %s has two deletion vectors"
                .formatted(file.referencedDataFile()));
      }
    }
    index =
        new MoraineDeleteIndex(
            table, files.stream().filter(file -> !ContentFileUtil.isDV(file)).toList());
  }

  List<DeleteFile> all() {
    return files;
  }

  /** Null for a file that is not among these. */
  @Nullable Integer numberOf(ContentFile<?> file) {
    return numbers.get(Listing.of(file));
  }

  Set<Integer> comparedColumns() {
    return comparedColumns;
  }

  /** Also the position deletes that a vector hides, which count again if that is taken back. */
  List<DeleteFile> reaching(DataFile data) {
    if (files.isEmpty()) {
      return List.of();
    }
    return Stream.concat(
            index.deletesOf(data).stream().filter(file -> mayName(file, data)),
            Stream.ofNullable(vectors.get(data.location())))
        .toList();
  }

  void addNumbersReaching(DataFile data, RoaringBitmap into) {
    reaching(data).forEach(file -> into.add(requireNonNull(numberOf(file)).intValue()));
  }

  /** The file with the deletes that a reader applies to it. */
  FileScanTask taskOf(DataFile data) {
    boolean hasVector = vectors.containsKey(data.location());
    return index.taskOf(
        data,
        reaching(data).stream()
            .filter(
                file ->
                    !hasVector
                        || ContentFileUtil.isDV(file)
                        || file.content() == FileContent.EQUALITY_DELETES)
            .toList());
  }

  FileScanTask taskWithoutDeletes(DataFile data) {
    return index.taskOf(data, List.of());
  }

  /** Metadata says of some position delete files only which partition they belong to. */
  private boolean mayName(DeleteFile file, DataFile data) {
    if (file.content() == FileContent.EQUALITY_DELETES
        || ContentFileUtil.isFileScoped(file)
        || !RowReader.canRead(file)
        || file.keyMetadata() != null) {
      return true;
    }
    return namedPaths
        .get(file.location(), location -> reader.pathsIn(file))
        .contains(data.location());
  }
}
