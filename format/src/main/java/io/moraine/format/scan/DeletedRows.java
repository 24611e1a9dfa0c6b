package io.moraine.format.scan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.deletes.Deletes;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.util.CharSequenceMap;

/** Folds position deletes, deletion vectors and equality deletes into positions. Thread-safe. */
final class DeletedRows {
  /** Bounds the cache of keys, and the keys of one pass over a data file. */
  private static final int MAX_KEYS = 500_000;

  private static final int MAX_CACHED_POSITIONS = 20_000_000;

  private record Cached<T>(T value, long rows) {
    int weight() {
      // An entry costs memory however few rows it has.
      return (int) Math.min(Integer.MAX_VALUE, rows + 10);
    }
  }

  private final FileRows files;
  private final List<Schema> schemas;
  private final Cache<String, Cached<List<List<?>>>> keys = cache(MAX_KEYS);
  private final Cache<String, Cached<CharSequenceMap<PositionDeleteIndex>>> positions =
      cache(MAX_CACHED_POSITIONS);

  DeletedRows(FileRows files, List<Schema> schemas) {
    this.files = files;
    this.schemas = schemas;
  }

  PositionDeleteIndex of(FileScanTask task) {
    PositionDeleteIndex deleted = Deletes.toPositionIndex(CloseableIterable.<Long>empty());
    Map<Set<Integer>, List<DeleteFile>> byKey = new LinkedHashMap<>();
    for (DeleteFile file : task.deletes()) {
      FileRows.checkReadable(file);
      if (file.content() == FileContent.EQUALITY_DELETES) {
        byKey
            .computeIfAbsent(Set.copyOf(file.equalityFieldIds()), ids -> new ArrayList<>())
            .add(file);
      } else {
        deleted.merge(Guarded.reading(file.location(), () -> positionsIn(file, task.file())));
      }
    }
    byKey.forEach((ids, deletes) -> markEqual(task, ids, deletes, deleted));
    return deleted;
  }

  @SuppressWarnings("CollectionUndefinedEquality") // CharSequenceMap compares characters.
  private PositionDeleteIndex positionsIn(DeleteFile file, DataFile data) {
    if (file.format() == FileFormat.PUFFIN) {
      return new BaseDeleteLoader(files::input, null)
          .loadPositionDeletes(List.of(file), data.location());
    }
    return positions
        .get(
            file.location(),
            location -> {
              var rows =
                  files.open(
                      file, DeleteSchemaUtil.pathPosSchema(), Map.of(), Expressions.alwaysTrue());
              return new Cached<>(Deletes.toPositionIndexes(rows, file), file.recordCount());
            })
        .value()
        .getOrDefault(data.location(), PositionDeleteIndex.empty());
  }

  private void markEqual(
      FileScanTask task, Set<Integer> ids, List<DeleteFile> deletes, PositionDeleteIndex deleted) {
    EqualityKey key =
        Guarded.reading(deletes.get(0).location(), () -> new EqualityKey(ids, schemas));
    Set<List<?>> batch = new HashSet<>();
    Consumer<List<?>> take =
        found -> {
          if (batch.add(found) && batch.size() >= MAX_KEYS) {
            markBatch(task, key, batch, deleted);
          }
        };
    for (DeleteFile file : deletes) {
      if (file.recordCount() > MAX_KEYS) {
        forEach(file, key, Map.of(), take);
      } else {
        keysIn(file, key).forEach(take);
      }
    }
    markBatch(task, key, batch, deleted);
  }

  /** Leaves the batch empty. */
  private void markBatch(
      FileScanTask task, EqualityKey key, Set<List<?>> batch, PositionDeleteIndex deleted) {
    var position = new AtomicLong();
    forEach(
        task.file(),
        key,
        TaskReader.constants(task, key.schema()),
        found -> {
          long at = position.getAndIncrement();
          if (batch.contains(found)) {
            deleted.delete(at);
          }
        });
    batch.clear();
  }

  private List<List<?>> keysIn(DeleteFile file, EqualityKey key) {
    return keys.get(
            file.location() + " " + file.equalityFieldIds(),
            name -> {
              List<List<?>> found = new ArrayList<>();
              forEach(file, key, Map.of(), found::add);
              return new Cached<>(found, found.size());
            })
        .value();
  }

  private void forEach(
      ContentFile<?> file, EqualityKey key, Map<Integer, ?> constants, Consumer<List<?>> action) {
    try (var rows = files.open(file, key.schema(), constants, Expressions.alwaysTrue())) {
      rows.forEach(row -> action.accept(key.of(row)));
    } catch (IOException e) {
      throw new WarehouseException("read", file.location(), e);
    }
  }

  private static <T> Cache<String, Cached<T>> cache(int maxRows) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumWeight(maxRows)
        .<String, Cached<T>>weigher((location, cached) -> cached.weight())
        .build();
  }
}
