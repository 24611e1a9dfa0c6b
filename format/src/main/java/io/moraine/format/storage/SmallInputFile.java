package io.moraine.format.storage;

import java.util.function.Supplier;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file that is likely to be small and read whole, so one request gives its length and its bytes.
 */
final class SmallInputFile implements InputFile {
  private final String location;
  private final Supplier<InputFile> stored;
  private final SmallObjects objects;
  private @Nullable InputFile source;

  SmallInputFile(String location, Supplier<InputFile> stored, SmallObjects objects) {
    this.location = location;
    this.stored = stored;
    this.objects = objects;
  }

  @Override
  public long getLength() {
    return source().getLength();
  }

  @Override
  public SeekableInputStream newStream() {
    return source().newStream();
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public boolean exists() {
    return objects.get(location).isPresent() || stored.get().exists();
  }

  private synchronized InputFile source() {
    if (source == null) {
      source =
          objects
              .get(location())
              .<InputFile>map(bytes -> new InMemoryInputFile(location(), bytes))
              .orElseGet(stored);
    }
    return source;
  }
}
