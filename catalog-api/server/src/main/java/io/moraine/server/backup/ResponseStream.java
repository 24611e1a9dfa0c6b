package io.moraine.server.backup;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A reply's body, written no faster than the client reads. Nothing is sent before a write. */
final class ResponseStream extends OutputStream {
  static final int CHUNK_BYTES = 64 << 10;

  private final HttpServerResponse response;
  private final Duration patience;

  /** A write fails when the connection takes no chunk for as long as the patience lasts. */
  ResponseStream(HttpServerResponse response, Duration patience) {
    this.response = response;
    this.patience = patience;
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (!response.headWritten()) {
      response
          .setChunked(true)
          .putHeader("Content-Type", "application/octet-stream")
          .putHeader("Cache-Control", "no-store");
    }
    for (int done = 0; done < length; done += CHUNK_BYTES) {
      int size = Math.min(CHUNK_BYTES, length - done);
      send(Buffer.buffer(size).appendBytes(bytes, offset + done, size));
    }
  }

  private void send(Buffer chunk) throws IOException {
    try {
      response
          .write(chunk)
          .toCompletionStage()
          .toCompletableFuture()
          .get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new IOException("the client stalled for " + patience.toSeconds() + " seconds", e);
    } catch (ExecutionException | IllegalStateException e) {
      throw new IOException("the connection was closed", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("it was interrupted");
    }
  }
}
