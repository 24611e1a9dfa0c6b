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
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WALRecoveryMode;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** Records in an embedded RocksDB database, which one process opens at a time. */
public final class RocksStorage implements Storage {
  private static final int KEY_LOCKS = 1024;
  private static final long BLOCK_CACHE_BYTES = 32L << 20;
  private static final long WRITE_BUFFER_BYTES = 32L << 20;

  private final Path folder;
  private final LRUCache blockCache = new LRUCache(BLOCK_CACHE_BYTES);
  private final BloomFilter filter = new BloomFilter(10);
  private final WriteOptions synced = new WriteOptions().setSync(true);
  private final Options options;
  private final List<Lock> keyLocks =
      Stream.<Lock>generate(ReentrantLock::new).limit(KEY_LOCKS).toList();

  /** Using a closed native handle crashes the process, so closing waits for its users. */
  private final ReadWriteLock handleLock = new ReentrantReadWriteLock();

  /** Held while the database is reopened, which can take seconds, and so must not stop readers. */
  private final Lock recoveryLock = new ReentrantLock();

  /** Shared by writers of objects, and taken whole by a write that expects something of one. */
  private final ReadWriteLock objectLock = new ReentrantReadWriteLock();

  /** The open snapshots. They belong to the current handle, and end with it. */
  private final Set<RocksSnapshot> snapshots = ConcurrentHashMap.newKeySet();

  private @Nullable RocksDB database;
  private boolean readOnly;
  private volatile boolean writeFailed;

  private RocksStorage(Path folder) {
    this.folder = folder;
    options =
        new Options()
            .setWriteBufferSize(WRITE_BUFFER_BYTES)
            .setCompressionType(CompressionType.LZ4_COMPRESSION)
            .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
            .setKeepLogFileNum(3)
            // Every write is synced, so a crash can tear only the log's end. This mode drops a
            // record that is cut short, and refuses a wrong checksum, where the default would drop
            // every later commit. Damage that looks like the log's end can still pass unseen: a
            // record header that is zeroed, or whose length points past the end of the file.
            .setWalRecoveryMode(WALRecoveryMode.TolerateCorruptedTailRecords)
            .setTableFormatConfig(
                new BlockBasedTableConfig().setBlockCache(blockCache).setFilterPolicy(filter));
  }

  /** Opens the database in a folder, creating it if there is none. */
  public static RocksStorage open(Path folder) {
    RocksLibrary.load();
    RocksStorage storage = new RocksStorage(folder);
    try {
      Files.createDirectories(folder);
      // RocksDB takes a folder without its CURRENT file for new, and would delete the records.
      storage.options.setCreateIfMissing(!holdsRecords(folder));
      storage.replaceDatabase(RocksDB.open(storage.options, folder.toString()));
      // Reopening after the volume went away must fail, not begin an empty store.
      storage.options.setCreateIfMissing(false);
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
    // Locks are per key, so that RocksDB can sync the writes of several branches together.
    List<Lock> locks =
        Stream.concat(
                expectations.stream().map(Expectation::key),
                writes.stream().filter(write -> !write.space().isWriteOnce()).map(Write::key))
            .map(key -> Math.floorMod(key.hashCode(), KEY_LOCKS))
            .distinct()
            .sorted()
            .map(keyLocks::get)
            .toList();
    Lock objects =
        expectations.stream().anyMatch(expected -> expected.space().isWriteOnce())
            ? objectLock.writeLock()
            : objectLock.readLock();
    objects.lock();
    locks.forEach(Lock::lock);
    try {
      return use(db -> holdAll(db, expectations) && write(db, writes));
    } finally {
      locks.forEach(Lock::unlock);
      objects.unlock();
    }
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
      db.write(synced, batch);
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
        replaceDatabase(RocksDB.openReadOnly(options, folder.toString()));
        readOnly = true;
      }
      replaceDatabase(RocksDB.open(options, folder.toString()));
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
      List.of(synced, options, filter, blockCache).forEach(AbstractNativeReference::close);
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
