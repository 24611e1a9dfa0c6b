package io.moraine.format.scan;

import io.moraine.format.rows.DataException;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.CloseableIterator;
import org.jspecify.annotations.Nullable;

/** Items from one file, which is opened on first use and named by every failure. */
final class Guarded<T> implements CloseableIterable<T> {
  private final String location;
  private final Supplier<CloseableIterable<T>> opener;
  private @Nullable CloseableIterable<T> opened;

  Guarded(String location, Supplier<CloseableIterable<T>> opener) {
    this.location = location;
    this.opener = opener;
  }

  static <V> V reading(String location, Callable<V> action) {
    try {
      return action.call();
    } catch (DataException e) {
      throw e;
    } catch (Exception e) {
      // Iceberg's thread pools and Avro wrap a failure that names its file already.
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof WarehouseException named) {
          throw named;
        }
      }
      throw new WarehouseException("read", location, e);
    }
  }

  @Override
  public CloseableIterator<T> iterator() {
    if (opened == null) {
      opened = reading(location, opener::get);
    }
    CloseableIterator<T> items = reading(location, opened::iterator);
    return new CloseableIterator<>() {
      @Override
      public boolean hasNext() {
        return reading(location, items::hasNext);
      }

      @Override
      public T next() {
        return reading(location, items::next);
      }

      @Override
      public void close() throws IOException {
        items.close();
      }
    };
  }

  @Override
  public void close() throws IOException {
    if (opened != null) {
      opened.close();
    }
  }
}
