package io.moraine.server.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.moraine.server.http.Json;
import io.moraine.server.http.Rest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;

/** Large requests. */
final class Bodies {
  /** More than the buffers of a connection on loopback take. */
  static final int LARGE_TABLE_BYTES = 6 << 20;

  private Bodies() {}

  /** Asks for a namespace. Its padding of empty objects makes a tree thirty times its size. */
  static byte[] bushy(String namespace, int bytes) {
    return "{\"namespace\":[\"%s\"],\"x\":[%s{}]}"
        .formatted(namespace, "{},".repeat(bytes / 3))
        .getBytes(UTF_8);
  }

  static byte[] plain(String namespace, int bytes) {
    return "{\"namespace\":[\"%s\"],\"x\":\"%s\"}"
        .formatted(namespace, "x".repeat(bytes))
        .getBytes(UTF_8);
  }

  static byte[] gzip(byte[] body) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(body);
    }
    return bytes.toByteArray();
  }

  static void createLargeTable(Rest rest, String name) throws IOException {
    String request =
        Json.table(name, "'properties':{'x':'%s'}".formatted("x".repeat(LARGE_TABLE_BYTES)));
    rest.with("Content-Encoding", "gzip")
        .send("POST", Rest.TABLES, gzip(request.replace('\'', '"').getBytes(UTF_8)))
        .expect(200);
  }
}
