package io.moraine.versionstore.storage;

import java.util.List;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WALRecoveryMode;
import org.rocksdb.WriteOptions;

/** How RocksDB is set up: for synced writes of random keys, in memory that does not grow. */
final class RocksSettings implements AutoCloseable {
  private static final long BLOCK_CACHE_BYTES = 32L << 20;
  private static final long WRITE_BUFFER_BYTES = 32L << 20;

  private final LRUCache blockCache = new LRUCache(BLOCK_CACHE_BYTES);
  private final BloomFilter filter = new BloomFilter(10);
  private final WriteOptions synced = new WriteOptions().setSync(true);
  private final Options options;

  RocksSettings() {
    options =
        new Options()
            .setWriteBufferSize(WRITE_BUFFER_BYTES)
            // Most records that a commit looks up, such as the fence, do not exist.
            .setMemtablePrefixBloomSizeRatio(0.01)
            .setMemtableWholeKeyFiltering(true)
            // Keys are hashes, so each compaction of new files rewrites the whole next level.
            .setLevel0FileNumCompactionTrigger(8)
            // A compaction that synced its whole output at once would hold up the commits' syncs.
            .setBytesPerSync(1 << 20)
            .setCompressionType(CompressionType.LZ4_COMPRESSION)
            .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
            .setKeepLogFileNum(3)
            // Every write is synced, so a crash can tear only the log's end. This mode drops a
            // record that is cut short, and refuses a wrong checksum, where the default would drop
            // every later commit. Damage that looks like the log's end can still pass unseen: a
            // record header that is zeroed, or whose length points past the end of the file.
            .setWalRecoveryMode(WALRecoveryMode.TolerateCorruptedTailRecords)
            .setTableFormatConfig(
                new BlockBasedTableConfig()
                    .setBlockCache(blockCache)
                    .setFilterPolicy(filter)
                    // Outside the cache, indexes and filters would take memory as the store grows.
                    .setCacheIndexAndFilterBlocks(true)
                    .setPinL0FilterAndIndexBlocksInCache(true)
                    .setIndexType(IndexType.kTwoLevelIndexSearch)
                    .setPartitionFilters(true));
  }

  Options options() {
    return options;
  }

  WriteOptions synced() {
    return synced;
  }

  @Override
  public void close() {
    List.of(synced, options, filter, blockCache).forEach(AbstractNativeReference::close);
  }
}
