package io.moraine.versionstore.storage;

import io.moraine.versionstore.encoding.Bytes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Makes a check and a write one step within a process. Locks are by key, and shared for a key that
 * is only expected. Every commit expects the fence and the policy, and writers of different
 * branches can still share a sync.
 */
final class PublishLocks {
  private static final int STRIPES = 1024;

  private final List<ReadWriteLock> stripes =
      Stream.<ReadWriteLock>generate(ReentrantReadWriteLock::new).limit(STRIPES).toList();

  /** Shared by writers of objects, and taken whole by a write that expects something of one. */
  private final ReadWriteLock objects = new ReentrantReadWriteLock();

  <T> T holding(List<Expectation> expectations, List<Write> writes, Supplier<T> step) {
    boolean expectsObject = false;
    // Taken in the order of their numbers, so that nothing deadlocks.
    Map<Integer, Lock> byStripe = new TreeMap<>();
    for (Expectation expected : expectations) {
      expectsObject |= expected.space().isWriteOnce();
      int stripe = stripeOf(expected.key());
      byStripe.put(stripe, stripes.get(stripe).readLock());
    }
    for (Write write : writes) {
      if (!write.space().isWriteOnce()) {
        int stripe = stripeOf(write.key());
        byStripe.put(stripe, stripes.get(stripe).writeLock());
      }
    }
    Lock ofObjects = expectsObject ? objects.writeLock() : objects.readLock();
    ofObjects.lock();
    byStripe.values().forEach(Lock::lock);
    try {
      return step.get();
    } finally {
      byStripe.values().forEach(Lock::unlock);
      ofObjects.unlock();
    }
  }

  private static int stripeOf(Bytes key) {
    return Math.floorMod(key.hashCode(), STRIPES);
  }
}
