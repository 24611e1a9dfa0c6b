package io.moraine.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Drains a stream into memory, so that the writer never blocks on a full pipe. */
final class Capture {
  private static final long DRAIN_SECONDS = 10;

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final CompletableFuture<Boolean> drained = new CompletableFuture<>();

  private Capture() {}

  static Capture of(InputStream stream) {
    Capture capture = new Capture();
    Thread reader = new Thread(() -> capture.drain(stream), "process-output");
    reader.setDaemon(true);
    reader.start();
    return capture;
  }

  String text() {
    return bytes.toString(UTF_8);
  }

  /** Waits for the stream's end, but not for ever: an orphan of the writer may hold it open. */
  String wholeText() {
    drained.completeOnTimeout(false, DRAIN_SECONDS, TimeUnit.SECONDS).join();
    return text();
  }

  private void drain(InputStream stream) {
    try (stream) {
      stream.transferTo(bytes);
    } catch (IOException e) {
      bytes.writeBytes(("\n[output cut short: " + e + "]\n").getBytes(UTF_8));
    } finally {
      drained.complete(true);
    }
  }
}
