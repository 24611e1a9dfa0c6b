package io.moraine.versionstore.storage;

import io.moraine.versionstore.encoding.Bytes;
import java.util.List;

/**
 * All records of a {@link Storage} as they were at one moment, for one thread. It holds up no
 * writer, but the database keeps what is overwritten or deleted until it is closed.
 *
 * <p>It may be lost, when the storage is closed or recovers from a failure. Then a read is a {@link
 * StorageException}, and never an answer from another moment.
 */
public interface Snapshot extends AutoCloseable {
  /**
   * Records from a key on, in order, and none only at the end of the space. The list ends, at the
   * latest, with the record that brings its keys and values to {@code targetBytes}.
   */
  List<KeyValue> read(Space space, Bytes from, int targetBytes);

  @Override
  void close();
}
