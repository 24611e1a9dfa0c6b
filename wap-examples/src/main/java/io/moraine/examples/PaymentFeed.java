package io.moraine.examples;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Stands in for a source system: it keeps dropping payments, numbered from 0, into a folder. */
final class PaymentFeed implements AutoCloseable {
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final CompletableFuture<Void> work;

  PaymentFeed(Path inbox, LocalDate day) {
    work = CompletableFuture.runAsync(() -> feed(inbox, day), task -> new Thread(task).start());
  }

  private void feed(Path inbox, LocalDate day) {
    try {
      for (long id = 0; !stopped.await(300, TimeUnit.MILLISECONDS); id++) {
        // Written elsewhere first, so that a reader never finds half a file.
        Path file = Files.writeString(inbox.resolveSibling("next.csv"), day + "," + id + ",500\n");
        Files.move(file, inbox.resolve(id + ".csv"), StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    stopped.countDown();
    work.join();
  }
}
