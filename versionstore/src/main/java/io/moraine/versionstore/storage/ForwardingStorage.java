package io.moraine.versionstore.storage;

import io.moraine.versionstore.encoding.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes every call on. A subclass changes some. */
public abstract class ForwardingStorage implements Storage {
  private final Storage storage;

  protected ForwardingStorage(Storage storage) {
    this.storage = storage;
  }

  @Override
  public @Nullable Bytes get(Space space, Bytes key) {
    return storage.get(space, key);
  }

  @Override
  public List<KeyValue> scan(Space space, Bytes prefix, Bytes from, int limit) {
    return storage.scan(space, prefix, from, limit);
  }

  @Override
  public boolean publish(List<Expectation> expectations, List<Write> writes) {
    return storage.publish(expectations, writes);
  }

  @Override
  public boolean isShared() {
    return storage.isShared();
  }

  @Override
  public void inTurn(Space space, Bytes key, Runnable work) {
    storage.inTurn(space, key, work);
  }

  @Override
  public Snapshot snapshot() {
    return storage.snapshot();
  }

  @Override
  public void close() {
    storage.close();
  }
}
