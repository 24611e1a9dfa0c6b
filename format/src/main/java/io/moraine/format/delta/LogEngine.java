package io.moraine.format.delta;

import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.engine.DefaultJsonHandler;
import io.delta.kernel.defaults.engine.DefaultParquetHandler;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.engine.JsonHandler;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Delta Kernel's engine, which also notes the file of the log that a failure came from. Kernel's
 * messages seldom name it. The failures stay as they are, since Kernel recovers from some.
 */
final class LogEngine extends DefaultEngine {
  private final KernelFiles files;
  private final IdentityHashMap<Throwable, String> keysOfFailures = new IdentityHashMap<>();

  LogEngine(KernelFiles files) {
    super(files);
    this.files = files;
  }

  /** The key of the file that could not be read. Empty if the failure is about no single one. */
  Optional<String> fileOf(Throwable failure) {
    return Optional.ofNullable(keysOfFailures.get(failure))
        .or(() -> Optional.ofNullable(failure.getCause()).flatMap(this::fileOf));
  }

  @Override
  public JsonHandler getJsonHandler() {
    return new DefaultJsonHandler(files) {
      @Override
      public CloseableIterator<ColumnarBatch> readJsonFiles(
          CloseableIterator<FileStatus> commits, StructType schema, Optional<Predicate> filter)
          throws IOException {
        return watched(super.readJsonFiles(commits, schema, filter));
      }
    };
  }

  @Override
  public ParquetHandler getParquetHandler() {
    return new DefaultParquetHandler(files) {
      @Override
      public CloseableIterator<FileReadResult> readParquetFiles(
          CloseableIterator<FileStatus> checkpoints, StructType schema, Optional<Predicate> filter)
          throws IOException {
        return watched(super.readParquetFiles(checkpoints, schema, filter));
      }
    };
  }

  private <T> CloseableIterator<T> watched(CloseableIterator<T> batches) {
    return new CloseableIterator<>() {
      @Override
      public boolean hasNext() {
        return noting(batches::hasNext);
      }

      @Override
      public T next() {
        return noting(batches::next);
      }

      @Override
      public void close() throws IOException {
        batches.close();
      }
    };
  }

  private <T> T noting(Supplier<T> read) {
    try {
      return read.get();
    } catch (RuntimeException e) {
      keysOfFailures.put(e, files.lastOpened());
      throw e;
    }
  }
}
