package io.moraine.format.compact;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.moraine.format.diff.Manifests;
import io.moraine.format.rows.DataException;
import io.moraine.format.storage.LocationRefusedException;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.MoraineManifestEntries;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** The live entries of manifests. A compaction passes over them often, so small ones are cached. */
final class Entries {
  /** What an entry takes on the heap, and what each column's statistics add. */
  private static final int ENTRY_BYTES = 600;

  private static final int COLUMN_BYTES = 400;

  private final FileIO io;
  private final int capacity;
  private final Cache<Key, List<Entry>> cache;

  /** A live file, and the snapshot that added it. */
  record Entry(ContentFile<?> file, long snapshotId) {}

  /** A manifest, with what its entries inherit from the manifest list. */
  record Key(String path, long sequenceNumber, @Nullable Long firstRowId) {
    static Key of(ManifestFile manifest) {
      return new Key(manifest.path(), manifest.sequenceNumber(), manifest.firstRowId());
    }
  }

  Entries(FileIO io, Schema schema, long memoryBytes) {
    this.io = io;
    long entryBytes = ENTRY_BYTES + (long) COLUMN_BYTES * schema.idToName().size();
    capacity = (int) Math.min(Integer.MAX_VALUE, Math.max(1, memoryBytes / entryBytes));
    cache =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(capacity)
            .weigher((Key key, List<Entry> entries) -> entries.size())
            .build();
  }

  /** How many entries, with all their statistics, fit in the memory. */
  int capacity() {
    return capacity;
  }

  List<ManifestFile> manifestsOf(TableMetadata table) {
    return new Manifests(io, table.specsById()).of(table.currentSnapshot());
  }

  void forEach(ManifestFile manifest, TableMetadata table, Consumer<Entry> action) {
    long count = Manifests.statedFiles(manifest);
    if (!Manifests.isCounted(manifest) || count > capacity) {
      read(manifest, table, action);
    } else if (count > 0) {
      cache
          .get(
              Key.of(manifest),
              key -> {
                List<Entry> entries = new ArrayList<>();
                read(manifest, table, entries::add);
                return entries;
              })
          .forEach(action);
    }
  }

  private void read(ManifestFile manifest, TableMetadata table, Consumer<Entry> action) {
    AtomicLong count = new AtomicLong();
    ObjLongConsumer<ContentFile<?>> counting =
        (file, snapshotId) -> {
          count.incrementAndGet();
          action.accept(new Entry(file, snapshotId));
        };
    try {
      if (manifest.content() == ManifestContent.DATA) {
        MoraineManifestEntries.forEachLiveEntry(
            ManifestFiles.read(manifest, io, table.specsById()), counting);
      } else {
        MoraineManifestEntries.forEachLiveEntry(
            ManifestFiles.readDeleteManifest(manifest, io, table.specsById()), counting);
      }
      // Avro takes a file that was cut off between two blocks for a whole one.
      if (Manifests.isCounted(manifest) && count.get() != Manifests.statedFiles(manifest)) {
        throw new IOException("it holds another number of files than its manifest list states");
      }
    } catch (WarehouseException | DataException | LocationRefusedException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw new WarehouseException("read the manifest", manifest.path(), e);
    }
  }
}
