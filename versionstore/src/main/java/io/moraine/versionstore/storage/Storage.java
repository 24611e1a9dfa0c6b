package io.moraine.versionstore.storage;

import io.moraine.versionstore.encoding.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorted, durable records. Safe for many threads; failures are {@link StorageException}s. */
public interface Storage extends AutoCloseable {
  @Nullable Bytes get(Space space, Bytes key);

  /** Up to {@code limit} records whose keys start with the prefix, from a key on, in order. */
  List<KeyValue> scan(Space space, Bytes prefix, Bytes from, int limit);

  /**
   * Applies all writes in order as one step, on disk before returning. Returns false, having
   * changed nothing, when a record does not have its expected value.
   */
  boolean publish(List<Expectation> expectations, List<Write> writes);

  /**
   * The records of all spaces as they are now: with every publish that has returned, and with all
   * or nothing of any other. The caller closes it.
   */
  Snapshot snapshot();

  /** Whether other processes may be using the same records. */
  default boolean isShared() {
    return false;
  }

  /**
   * Runs work that reads a record and then replaces it, if possible while no other process runs
   * such work. That keeps a fast writer from starving a slow one, and is no reason to expect less.
   */
  default void inTurn(Space space, Bytes key, Runnable work) {
    work.run();
  }

  @Override
  void close();
}
