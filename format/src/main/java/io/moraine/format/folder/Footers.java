package io.moraine.format.folder;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.moraine.format.rows.DataException;
import io.moraine.format.scan.ParquetFooter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.util.Tasks;
import org.apache.parquet.schema.MessageType;

/** Reads the footers of the source's files, several at a time and each only once. */
final class Footers {
  /** They mostly wait for the storage. */
  private static final int THREADS = 16;

  private final SourceFolder folder;
  private final FolderImport.Progress progress;
  private final Map<String, Column> schemas = new ConcurrentHashMap<>();
  private final Map<String, StoredFile> files = new ConcurrentHashMap<>();
  private final Map<String, String> failures = new ConcurrentHashMap<>();

  Footers(SourceFolder folder, FolderImport.Progress progress) {
    this.folder = folder;
    this.progress = progress;
  }

  void fetch(List<SourceFile> wanted) {
    List<SourceFile> unread =
        wanted.stream()
            .filter(file -> !files.containsKey(file.key()) && !failures.containsKey(file.key()))
            .toList();
    var done = new AtomicInteger();
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      Tasks.foreach(unread)
          .executeWith(threads)
          .stopOnFailure()
          .run(
              file -> {
                read(file);
                progress.footersRead(done.incrementAndGet(), unread.size());
              });
    } finally {
      threads.shutdownNow();
    }
  }

  /** Of a file that was fetched. Throws {@link DataException} if it cannot be used. */
  StoredFile of(SourceFile file) {
    StoredFile stored = files.get(file.key());
    if (stored == null) {
      throw new DataException(requireNonNull(failures.get(file.key())));
    }
    return stored;
  }

  private void read(SourceFile file) {
    try {
      var footer = ParquetFooter.read(folder.file(file.key(), file.bytes()), file.bytes());
      files.put(file.key(), StoredFile.of(footer, this::columnsOf));
    } catch (RuntimeException e) {
      // Damaged bytes surface as exceptions of any type.
      failures.put(file.key(), reasonOf(e));
    }
  }

  private Column columnsOf(MessageType schema) {
    // Unlike equality, the text of a schema takes in all field ids.
    return schemas.computeIfAbsent(schema.toString(), text -> StoredColumns.of(schema));
  }

  static String reasonOf(RuntimeException failure) {
    Throwable root = failure;
    while (root.getCause() != null && !(root instanceof NotFoundException)) {
      root = root.getCause();
    }
    return root instanceof NotFoundException
        ? "there is no such file"
        : requireNonNullElse(root.getMessage(), root.toString());
  }
}
