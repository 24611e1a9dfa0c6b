package io.moraine.server.ui;

import io.vertx.core.buffer.Buffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.GZIPOutputStream;

/** A file of the UI, as it is and compressed. */
record UiFile(String type, Buffer plain, Buffer gzipped) {
  static UiFile of(String type, byte[] bytes) {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(compressed)) {
      out.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new UiFile(type, Buffer.buffer(bytes), Buffer.buffer(compressed.toByteArray()));
  }
}
