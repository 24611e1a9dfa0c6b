package io.moraine.bench.peer;

import io.moraine.bench.Threads;
import io.moraine.bench.Timings;
import io.moraine.format.storage.ConfinedFileIO;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntConsumer;

/** What the storage alone takes, and so what no catalog that uses it can beat. */
final class Floor {
  private static final int WRITES = 3200;
  private static final int LOG_RECORD_BYTES = 300;

  private Floor() {}

  /** The one file that a commit must write, in the way that Moraine writes it. */
  static void printWrites(String folder, Map<String, String> properties, byte[] metadata) {
    try (var io = new ConfinedFileIO(List.of(folder), properties)) {
      IntConsumer write =
          writer -> {
            String location = folder + "/" + writer + "/" + UUID.randomUUID() + ".metadata.json";
            try (OutputStream out = io.newOutputFile(location).createOrOverwrite()) {
              out.write(metadata);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          };
      Threads.share(Workload.THREADS, WRITES, write);
      System.out.printf(
          Locale.ROOT,
          "%nBare writes of %,d bytes, 16 writers: %,.0f/s; one writer, median: %.1f ms%n",
          metadata.length,
          WRITES / Threads.share(Workload.THREADS, WRITES, write),
          Timings.warm(200, i -> write.accept(0)).medianMillis());
    }
  }

  /** The sync that makes a new branch durable. */
  static void printSync(Path file) {
    try (FileChannel log =
        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.APPEND)) {
      IntConsumer append =
          i -> {
            try {
              log.write(ByteBuffer.allocate(LOG_RECORD_BYTES));
              log.force(false);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          };
      System.out.printf(
          Locale.ROOT,
          "A synced append to a local log, median: %.2f ms%n",
          Timings.warm(200, append).medianMillis());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
