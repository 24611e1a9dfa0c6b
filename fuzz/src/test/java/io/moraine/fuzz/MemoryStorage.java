package io.moraine.fuzz;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.storage.Expectation;
import io.moraine.versionstore.storage.KeyValue;
import io.moraine.versionstore.storage.Snapshot;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Storage;
import io.moraine.versionstore.storage.Write;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Storage that is quick to copy, so that each input meets the same records. */
public final class MemoryStorage implements Storage {
  private final Map<Space, NavigableMap<Bytes, Bytes>> spaces = new EnumMap<>(Space.class);

  public MemoryStorage() {
    Stream.of(Space.values()).forEach(space -> spaces.put(space, new TreeMap<>()));
  }

  synchronized MemoryStorage copy() {
    MemoryStorage copy = new MemoryStorage();
    spaces.forEach((space, records) -> copy.spaces.get(space).putAll(records));
    return copy;
  }

  /** A copy in which one record differs. */
  MemoryStorage with(Space space, Bytes key, Bytes value) {
    MemoryStorage copy = copy();
    copy.spaces.get(space).put(key, value);
    return copy;
  }

  public List<KeyValue> all(Space space) {
    return scan(space, Bytes.EMPTY, Bytes.EMPTY, Integer.MAX_VALUE);
  }

  @Override
  public synchronized @Nullable Bytes get(Space space, Bytes key) {
    return spaces.get(space).get(key);
  }

  @Override
  public synchronized List<KeyValue> scan(Space space, Bytes prefix, Bytes from, int limit) {
    return spaces.get(space).tailMap(from.compareTo(prefix) > 0 ? from : prefix).entrySet().stream()
        .takeWhile(record -> record.getKey().startsWith(prefix))
        .limit(limit)
        .map(record -> new KeyValue(record.getKey(), record.getValue()))
        .toList();
  }

  @Override
  public synchronized boolean publish(List<Expectation> expectations, List<Write> writes) {
    if (!expectations.stream()
        .allMatch(one -> Objects.equals(get(one.space(), one.key()), one.value()))) {
      return false;
    }
    writes.forEach(
        write -> spaces.get(write.space()).compute(write.key(), (key, old) -> write.value()));
    return true;
  }

  @Override
  public Snapshot snapshot() {
    MemoryStorage frozen = copy();
    return new Snapshot() {
      @Override
      public List<KeyValue> read(Space space, Bytes from, int targetBytes) {
        return frozen.scan(space, Bytes.EMPTY, from, 1);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void close() {}
}
