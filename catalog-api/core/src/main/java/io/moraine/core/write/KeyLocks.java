package io.moraine.core.write;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.moraine.versionstore.encoding.Bytes;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Lets writers of one thing take turns. This saves retries; correctness never rests on it. */
final class KeyLocks {
  /** A lock is kept for as long as some thread refers to it. */
  private final LoadingCache<Bytes, Lock> locks =
      Caffeine.newBuilder()
          .weakValues()
          .executor(Runnable::run)
          .build(key -> new ReentrantLock(true));

  <T> T holding(Stream<Bytes> keys, Supplier<T> action) {
    List<Lock> held = keys.distinct().sorted().map(locks::get).toList();
    held.forEach(Lock::lock);
    try {
      return action.get();
    } finally {
      held.forEach(Lock::unlock);
    }
  }
}
