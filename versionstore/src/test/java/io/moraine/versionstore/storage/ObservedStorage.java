package io.moraine.versionstore.storage;

import io.moraine.versionstore.encoding.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A real database in a folder of its own, which counts its use and lets a test step in. */
public final class ObservedStorage implements Storage {
  private final Path folder;
  private final Storage database;
  private final AtomicInteger reads = new AtomicInteger();
  private final AtomicInteger publishes = new AtomicInteger();
  private final Queue<Write> written = new ConcurrentLinkedQueue<>();
  private final Queue<Runnable> before = new ConcurrentLinkedQueue<>();
  private final Queue<Runnable> after = new ConcurrentLinkedQueue<>();

  public ObservedStorage() {
    try {
      folder = Files.createTempDirectory("versionstore");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    database = RocksStorage.open(folder);
  }

  /** The same records, without counts or interference. */
  public Storage unobserved() {
    return database;
  }

  /** Runs once. Several actions go to successive publishes. */
  public void beforeNextPublish(Runnable action) {
    before.add(action);
  }

  public void afterNextPublish(Runnable action) {
    after.add(action);
  }

  /** Look-ups and scans. */
  public int reads() {
    return reads.get();
  }

  public int publishes() {
    return publishes.get();
  }

  public List<Write> written(Space space) {
    return written.stream().filter(write -> write.space() == space).toList();
  }

  public void resetCounts() {
    reads.set(0);
    publishes.set(0);
    written.clear();
  }

  @Override
  public Bytes get(Space space, Bytes key) {
    reads.incrementAndGet();
    return database.get(space, key);
  }

  @Override
  public List<KeyValue> scan(Space space, Bytes prefix, Bytes from, int limit) {
    reads.incrementAndGet();
    return database.scan(space, prefix, from, limit);
  }

  @Override
  public boolean publish(List<Expectation> expectations, List<Write> writes) {
    publishes.incrementAndGet();
    Optional.ofNullable(before.poll()).ifPresent(Runnable::run);
    boolean published = database.publish(expectations, writes);
    if (published) {
      written.addAll(writes);
    }
    Optional.ofNullable(after.poll()).ifPresent(Runnable::run);
    return published;
  }

  @Override
  public Snapshot snapshot() {
    return database.snapshot();
  }

  @Override
  public void close() {
    database.close();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
