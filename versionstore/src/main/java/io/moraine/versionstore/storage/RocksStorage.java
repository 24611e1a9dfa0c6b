package io.moraine.versionstore.storage;

import io.moraine.versionstore.encoding.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;

/** Records in an embedded RocksDB database, which one process opens at a time. */
public final class RocksStorage implements Storage {
  private final Path folder;
  private final RocksSettings settings = new RocksSettings();
  private final PublishLocks locks = new PublishLocks();

  /** Using a closed native handle crashes the process, so closing waits for its users. */
  private final ReadWriteLock handleLock = new ReentrantReadWriteLock();

  /** Held while the database is reopened, which can take seconds, and so must not stop readers. */
  private final Lock recoveryLock = new ReentrantLock();

  /** The open snapshots. They belong to the current handle, and end with it. */
  private final Set<RocksSnapshot> snapshots = ConcurrentHashMap.newKeySet();

  private @Nullable RocksDB database;
  private boolean readOnly;
  private volatile boolean writeFailed;

  private RocksStorage(Path folder) {
    this.folder = folder;
  }

  /** Opens the database in a folder, creating it if there is none. */
  public static RocksStorage open(Path folder) {
    RocksLibrary.load();
    RocksStorage storage = new RocksStorage(folder);
    try {
      Files.createDirectories(folder);
      // RocksDB takes a folder without its CURRENT file for new, and would delete the records.
      storage.settings.options().setCreateIfMissing(!holdsRecords(folder));
      storage.replaceDatabase(RocksDB.open(storage.settings.options(), folder.toString()));
      // Reopening after the volume went away must fail, not begin an empty store.
      storage.settings.options().setCreateIfMissing(false);
      return storage;
    } catch (IOException e) {
      storage.close();
      throw new StorageException("Cannot use the version store's folder: " + e, e);
    } catch (RocksDBException e) {
      storage.close();
      throw failure(e);
    }
  }

  private static boolean holdsRecords(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(Path::toString)
          .anyMatch(name -> name.endsWith(".sst") || name.endsWith(".log"));
    }
  }

  @Override
  public @Nullable Bytes get(Space space, Bytes key) {
    return use(db -> Optional.ofNullable(db.get(physicalKey(space, key))))
        .map(Bytes::wrap)
        .orElse(null);
  }

  @Override
  public List<KeyValue> scan(Space space, Bytes prefix, Bytes from, int limit) {
    Bytes physicalPrefix = Bytes.wrap(physicalKey(space, prefix));
    return use(
        db -> {
          List<KeyValue> found = new ArrayList<>();
          try (RocksIterator cursor = db.newIterator()) {
            cursor.seek(physicalKey(space, from.compareTo(prefix) > 0 ? from : prefix));
            for (; cursor.isValid() && found.size() < limit; cursor.next()) {
              byte[] key = cursor.key();
              if (!Bytes.wrap(key).startsWith(physicalPrefix)) {
                break;
              }
              found.add(recordOf(key, cursor.value()));
            }
            cursor.status();
          }
          return found;
        });
  }

  @Override
  public Snapshot snapshot() {
    return use(
        db -> {
          RocksSnapshot snapshot = new RocksSnapshot(db);
          snapshots.add(snapshot);
          return snapshot;
        });
  }

  @Override
  public boolean publish(List<Expectation> expectations, List<Write> writes) {
    if (writeFailed) {
      reopen();
    }
    return locks.holding(
        expectations, writes, () -> use(db -> holdAll(db, expectations) && write(db, writes)));
  }

  private static boolean holdAll(RocksDB db, List<Expectation> expectations)
      throws RocksDBException {
    for (Expectation expected : expectations) {
      Bytes value = expected.value();
      if (!Arrays.equals(
          db.get(physicalKey(expected.space(), expected.key())),
          value == null ? null : value.array())) {
        return false;
      }
    }
    return true;
  }

  private boolean write(RocksDB db, List<Write> writes) throws RocksDBException {
    try (WriteBatch batch = new WriteBatch()) {
      for (Write write : writes) {
        byte[] key = physicalKey(write.space(), write.key());
        Bytes value = write.value();
        if (value == null) {
          batch.delete(key);
        } else {
          batch.put(key, value.array());
        }
      }
      db.write(settings.synced(), batch);
      return true;
    } catch (RocksDBException e) {
      writeFailed = true;
      throw e;
    }
  }

  /**
   * After a failed write RocksDB refuses all others, even when the disk has room again. Until it
   * can be opened for writing, a read-only handle serves the readers.
   */
  private void reopen() {
    recoveryLock.lock();
    try {
      if (!writeFailed || database == null) {
        return;
      }
      if (!readOnly) {
        replaceDatabase(RocksDB.openReadOnly(settings.options(), folder.toString()));
        readOnly = true;
      }
      replaceDatabase(RocksDB.open(settings.options(), folder.toString()));
      readOnly = false;
      writeFailed = false;
    } catch (RocksDBException e) {
      throw failure(e);
    } finally {
      recoveryLock.unlock();
    }
  }

  @Override
  public void close() {
    recoveryLock.lock();
    try {
      replaceDatabase(null);
      settings.close();
    } finally {
      recoveryLock.unlock();
    }
  }

  private void replaceDatabase(@Nullable RocksDB next) {
    handleLock.writeLock().lock();
    try {
      snapshots.forEach(RocksSnapshot::close);
      if (database != null) {
        database.close();
      }
      database = next;
    } finally {
      handleLock.writeLock().unlock();
    }
  }

  private <T> T use(DatabaseCall<T> call) {
    handleLock.readLock().lock();
    try {
      if (database == null) {
        throw new StorageException("The version store is closed", null);
      }
      return call.on(database);
    } catch (RocksDBException e) {
      throw failure(e);
    } finally {
      handleLock.readLock().unlock();
    }
  }

  private static byte[] physicalKey(Space space, Bytes key) {
    return ByteBuffer.allocate(1 + key.length()).put(space.code()).put(key.array()).array();
  }

  private static KeyValue recordOf(byte[] physicalKey, byte[] value) {
    return new KeyValue(
        Bytes.wrap(Arrays.copyOfRange(physicalKey, 1, physicalKey.length)), Bytes.wrap(value));
  }

  private static StorageException failure(RocksDBException cause) {
    return new StorageException("The version store failed: " + cause.getMessage(), cause);
  }

  /** It holds no lock between reads, so a slow reader delays neither a recovery nor a close. */
  private final class RocksSnapshot implements Snapshot {
    private final RocksDB owner;
    private final org.rocksdb.Snapshot moment;
    private final ReadOptions reads;

    RocksSnapshot(RocksDB owner) {
      this.owner = owner;
      moment = owner.getSnapshot();
      // Reading everything once would push out of the cache what commits need.
      reads = new ReadOptions().setSnapshot(moment).setFillCache(false);
    }

    @Override
    public List<KeyValue> read(Space space, Bytes from, int targetBytes) {
      return use(
          db -> {
            if (!snapshots.contains(this)) {
              throw new StorageException(
                  "The version store's snapshot has ended, as it does when a write fails", null);
            }
            List<KeyValue> found = new ArrayList<>();
            try (RocksIterator cursor = db.newIterator(reads)) {
              long bytes = 0;
              for (cursor.seek(physicalKey(space, from)); cursor.isValid(); cursor.next()) {
                byte[] key = cursor.key();
                if (key[0] != space.code()) {
                  break;
                }
                KeyValue record = recordOf(key, cursor.value());
                found.add(record);
                bytes += record.key().length() + record.value().length();
                if (bytes >= targetBytes) {
                  break;
                }
              }
              cursor.status();
            }
            return found;
          });
    }

    @Override
    public void close() {
      handleLock.readLock().lock();
      try {
        if (snapshots.remove(this)) {
          reads.close();
          owner.releaseSnapshot(moment);
        }
      } finally {
        handleLock.readLock().unlock();
      }
    }
  }

  private interface DatabaseCall<T> {
    T on(RocksDB database) throws RocksDBException;
  }
}
